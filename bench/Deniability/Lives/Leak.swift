import CofferBlocks
import CofferKit
import CofferSystem
import CofferTestSupport
import Glibc

/// A mistake that Coffer could have made and that only the file system would show. Each has stores
/// of its own, in which it is really made.
enum Leak: String, CaseIterable {
  case released = "as released: no room, and a new file for each block"
  case noSettling = "settling leaves the files' change times"
  case oldFolders = "settling keeps the folders"
  case backupTimes = "settling leaves the access times of a backup"
  case lateBirth = "one hidden block is a new file"
  case movedExtents = "hidden blocks are written to new extents"
  case accessTime = "reading a hidden block sets its access time"

  /// Whether it is one on the file system of the temporary folder.
  var applies: Bool {
    get throws {
      let place = try TemporaryFolder()
      return try ![.oldFolders, .backupTimes].contains(self)
        || DiskFiles().memory(ofFoldersAt: place.path) == .order
    }
  }

  /// Makes those mistakes that ``MortalFiles`` has not made in the course of the life.
  func plant(on device: Device, in hidden: Set<String>) throws {
    guard [.lateBirth, .movedExtents, .accessTime].contains(self) else { return }
    let paths = try Survey(of: device).entries.filter { hidden.contains($0.name) }
      .map { device.path($0.path) }
    for path in self == .movedExtents ? paths[...] : paths.prefix(1) where self != .accessTime {
      let bytes = try device.disk.readAll(path)
      if self == .lateBirth {
        try device.disk.write(bytes, to: path, time: Room.fixedTime, replacing: true)
      } else {
        try withFile(path, O_WRONLY | O_TRUNC | O_SYNC) { write($0, bytes, bytes.count) }
        try device.disk.setTime(of: path, to: Room.fixedTime)
      }
    }
    // One more use takes away the change times, so that a store has only the one leak.
    try device.calendar.pass(.seconds(60))
    _ = try? device.store(on: device.files()).unlock(with: Password("a slip"))
    if self == .accessTime, let path = paths.first {
      var byte: UInt8 = 0
      try withFile(path, O_RDONLY) { read($0, &byte, 1) }
    }
  }

  private func withFile(_ path: FilePath, _ flags: Int32, _ call: (Int32) -> Int) throws {
    let descriptor = open(path.terminated, flags | O_CLOEXEC)
    try check(descriptor, "open \(path)")
    defer { close(descriptor) }
    try check(call(descriptor), "use \(path)")
  }
}
