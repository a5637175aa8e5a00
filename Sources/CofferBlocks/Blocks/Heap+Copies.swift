import CofferCrypto
import CofferSystem

/// Whole blocks, as they travel between stores.
extension Heap {
  /// How many files one job keeps open. Several jobs must fit under a limit of 256 descriptors.
  package static let openFileLimit = 32

  /// The same heap, in which `names` can still be read after a commit has removed them. The first
  /// few are kept open, and the others are read into memory.
  package func pinning(_ names: some Sequence<BlockName>) throws -> Heap {
    var heap = self
    for (index, name) in names.enumerated() {
      do {
        heap.overlay[name] =
          try index < Self.openFileLimit ? open(name) : BlockInMemory(bytes(of: name))
      } catch is BlockDamage {}
    }
    return heap
  }

  /// The same heap, with blocks that are only in memory.
  package func overlaid(with blocks: [BlockName: [UInt8]]) -> Heap {
    var heap = self
    for (name, bytes) in blocks { heap.overlay[name] = BlockInMemory(bytes) }
    return heap
  }

  /// A block's file as it is, unchecked but for its size.
  package func bytes(of name: BlockName, fromDisk: Bool = false) throws -> [UInt8] {
    try BlockDamage.watching(name) {
      let file = try open(name)
      if fromDisk { file.evict() }
      // One byte more, to see the end.
      var bytes = [UInt8](repeating: 0, count: geometry.blockSize + 1)
      guard try file.read(into: &bytes, bytes.indices, at: 0) == geometry.blockSize else {
        throw BlockDamage(name, .wrongSize)
      }
      bytes.removeLast()
      return bytes
    }
  }

  /// A block's file, once every page of it has been checked.
  package func soundBytes(of block: Block) throws -> [UInt8] {
    let bytes = try bytes(of: block.name)
    guard geometry.isSound(bytes, as: block) else { throw BlockDamage(block.name, .altered) }
    return bytes
  }

  /// Durably stores the blocks that `body` passes on, in place of any of the same names. If it
  /// throws, some may have been stored.
  package func install(_ body: ((BlockName, [UInt8]) throws -> Void) throws -> Void) throws {
    var drafts: [any DraftFile] = []
    try body { name, bytes in
      var heap = self
      if try contains(name) { heap = placed(try isOutside(name) ? .outside : .room) }
      drafts.append(try heap.draft(name, bytes: bytes))
      guard drafts.count == Self.openFileLimit else { return }
      try publish(drafts, replacing: true)
      drafts = []
    }
    if !drafts.isEmpty { try publish(drafts, replacing: true) }
  }

  func open(_ name: BlockName) throws -> any ReadableFile {
    if let file = overlay[name] { return file }
    return try BlockDamage.watching(name) {
      do { return try files.open(outsidePath(of: name)) } catch let error as SystemError
        where error.isMissing
      {
        // It may have left the room since the first look.
        return try room.open(name.placeInRoom) ?? files.open(outsidePath(of: name))
      }
    }
  }
}

private final class BlockInMemory: ReadableFile {
  private let bytes: [UInt8]

  init(_ bytes: [UInt8]) { self.bytes = bytes }

  func status() -> FileStatus {
    FileStatus(
      kind: .file, size: bytes.count, modified: Heap.fixedTime,
      identity: FileStatus.Identity(device: 0, inode: 0))
  }

  func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) -> Int {
    let part = bytes.dropFirst(offset).prefix(range.count)
    buffer.overwrite(at: range.lowerBound, with: part)
    return part.count
  }

  func evict() {}
}
