import CofferBlocks
import CofferKitTestSupport
import CofferSystem

/// A mistake that Coffer could have made, which the experiment puts into a copy of a store.
enum Leak: String, CaseIterable {
  case noFiller = "no filler"
  case sharedRun = "two hidden blocks share 512 bytes"
  case text = "1 KiB of a hidden block is 7-bit"
  case markedNames = "hidden names end alike"
  case oneFolder = "hidden blocks lie in one folder"
  case shortBlock = "a hidden block is a byte short"
  case blockTime = "a hidden block has its true time"
  case folderTime = "a hidden block's folder has its true time"
  case leftover = "a crash leaves a draft"
  case stateFile = "a state file for each vault"

  /// The device as it would be with this leak, or nil if it would be the same.
  func applied(to specimen: Specimen, _ insight: Insight) throws -> TestDevice? {
    let device = specimen.device.copy()
    let files = device.files
    let hidden = device.blocks.filter {
      !insight.known.contains($0) && !specimen.filler.contains($0)
    }

    // Each change puts the folder's time back, so that a variant has only the one leak.
    func move(_ path: FilePath, to target: FilePath?, _ change: (inout [UInt8]) -> Void = { _ in })
      throws
    {
      var bytes = try files.contents(of: path)
      change(&bytes)
      try files.delete(path)
      if let target { try files.put(bytes, at: target, modified: Heap.fixedTime) }
      for file in [path, target ?? path] { try files.setTime(of: file.parent, to: Heap.fixedTime) }
    }

    if self == .noFiller {
      for path in specimen.filler { try move(path, to: nil) }
      return device
    }
    guard let one = hidden.first, let other = hidden.last else { return nil }
    switch self {
    case .noFiller: break
    case .sharedRun:
      let run = try files.contents(of: other)[700..<1212]
      try move(one, to: one) { $0.overwrite(at: 2001, with: run) }
    case .text:
      try move(one, to: one) { for index in 1500..<2524 { $0[index] &= 127 } }
    case .markedNames:
      for path in hidden.dropFirst() {
        try move(path, to: path.parent.appending(path.name.prefix(48) + one.name.suffix(16)))
      }
    case .oneFolder:
      for path in hidden {
        try move(path, to: one.parent.appending(one.parent.name + path.name.dropFirst(2)))
      }
    case .shortBlock: try move(one, to: one) { $0.removeLast() }
    case .blockTime: try files.setTime(of: one, to: device.clock.now)
    case .folderTime: try files.setTime(of: one.parent, to: device.clock.now)
    case .leftover:
      try files.put([], at: one.parent.appending(draftPrefix + "1"), modified: Heap.fixedTime)
      try files.setTime(of: one.parent, to: Heap.fixedTime)
    case .stateFile:
      try files.put([1], at: device.store.environment.stateFolder.appending("last-opened-2"))
    }
    return device
  }
}
