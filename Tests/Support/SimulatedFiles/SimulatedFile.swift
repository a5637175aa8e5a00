import CofferSystem
import Glibc
import Synchronization

/// A file of a ``SimulatedFiles``, open for reading or as a draft.
final class SimulatedFile: Sendable {
  let path: FilePath
  private let files: SimulatedFiles
  private let inode: Volume.Inode
  private let isLocked: Bool
  private let overwritten = Atomic(0)

  /// Takes over one of the inode's open counts.
  init(_ files: SimulatedFiles, _ inode: Volume.Inode, _ path: FilePath, isLocked: Bool = false) {
    self.isLocked = isLocked
    self.files = files
    self.inode = inode
    self.path = path
  }

  deinit {
    files.state.withLock {
      if isLocked { _ = $0.locks[inode]?.popLast() }
      $0.volume.close(inode)
    }
  }
}

extension SimulatedFile: ReadableFile {
  func status() throws -> FileStatus {
    try files.call("look at", path) { $0.volume.status(of: inode) }
  }

  func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) throws -> Int {
    let bytes = try files.call("read", path) { state in
      let node = state.volume[inode]
      guard node.kind == .file else { throw Errno(EISDIR) }
      guard offset >= 0 else { throw Errno(EINVAL) }
      let start = min(offset, node.content.count)
      let wanted = start..<min(start + range.count, node.content.count)
      if case .badSector(let bad) = state.readFaults[inode], wanted.contains(bad) {
        throw Errno(EIO)
      }
      return node.content[wanted]
    }
    buffer.overwrite(at: range.lowerBound, with: bytes)
    return bytes.count
  }

  func evict() {}
}

extension SimulatedFile: HeldFile {
  var sharesContent: Bool { false }
  var isCopiedOnWrite: Bool { false }

  func overwrite(_ bytes: ArraySlice<UInt8>) throws {
    let offset = overwritten.add(bytes.count, ordering: .relaxed).oldValue
    try files.step(.write, "write", path) { state in
      let old = state.volume[inode].content
      guard offset + bytes.count <= old.count else { throw Errno(EFBIG) }
      if state.volume[inode].durableContent == nil { state.volume[inode].durableContent = old }
      state.volume[inode].content.overwrite(at: offset, with: bytes)
      state.volume[inode].modified = state.volume.tick()
    }
  }
}

extension SimulatedFile: DraftFile {
  func bypassCache() {}

  func write(_ bytes: ArraySlice<UInt8>) throws {
    try files.step(.write, "write", path) { state in
      if let capacity = state.capacity, state.volume.usedBytes + bytes.count > capacity {
        throw Errno(ENOSPC)
      }
      state.volume.edit(inode) { $0.append(contentsOf: bytes) }
      state.volume[inode].modified = state.volume.tick()
    }
  }

  func finish(time: Instant?) throws {
    try files.step(.finish, "set the date of", path) { state in
      if let time { state.volume[inode].modified = time }
    }
  }

  func reopen() -> any ReadableFile { self }

  func sync() throws { try files.step(.sync, "save", path) { $0.volume.sync(inode) } }

  func name(replacing: Bool) throws {
    try files.step(.name, "create", path) { state in
      let (place, taken) = try state.volume.walk(path, followingLink: false)
      if taken != nil && !replacing { throw Errno(EEXIST) }
      guard let place, taken.map({ state.volume[$0].kind }) != .folder else { throw Errno(EISDIR) }
      if taken != inode { state.volume.bind(place, to: inode) }
    }
  }
}
