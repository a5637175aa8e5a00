import CofferCrypto
import CofferSystem

/// One converted picture or film: its start in memory, and the rest in a file without a name, sealed
/// under a key that only this object has.
///
/// It is `Sendable` because one thread writes it, and it is shared only once it is whole.
final class Conversion: @unchecked Sendable {
  static let chunkSize = 64 << 10
  static let sizeLimit = 16 << 30

  private(set) var size = 0
  private let folder: FilePath
  private let chunksInMemory: Int
  private let key = Key<Role.Content>.random().chunks(of: .random(), cipher: .preferred)
  private var memory: [[UInt8]] = []
  /// The chunk that is being filled. In the end it is the last.
  private var tail: [UInt8] = []
  private var file: Descriptor?

  /// - Parameter memoryLimit: About how many bytes may stay in memory.
  init(memoryLimit: Int, spillingInto folder: FilePath) {
    self.folder = folder
    chunksInMemory = max(1, memoryLimit / Self.chunkSize)
    tail.reserveCapacity(Self.chunkSize)
  }

  deinit {
    for index in memory.indices { memory[index].wipe() }
    tail.wipe()
  }

  var memorySize: Int { memory.count * Self.chunkSize + tail.count }

  /// Appends bytes, or amends the first chunk, in which an MP4 has a length that is known last.
  func write(_ bytes: ArraySlice<UInt8>, at offset: Int) throws {
    guard offset == size else {
      guard offset + bytes.count <= min(size, Self.chunkSize) else { throw Malformed() }
      return memory.isEmpty
        ? tail.overwrite(at: offset, with: bytes) : memory[0].overwrite(at: offset, with: bytes)
    }
    guard size + bytes.count <= Self.sizeLimit else {
      throw CofferError(.invalid, "Its preview would be over 16 GiB. Extract it to play it.")
    }
    var rest = bytes
    while !rest.isEmpty {
      let part = rest.prefix(Self.chunkSize - tail.count)
      tail += part
      size += part.count
      rest = rest.dropFirst(part.count)
      if tail.count == Self.chunkSize { try endChunk() }
    }
  }

  func read(_ wanted: Range<Int>, to sink: (ArraySlice<UInt8>) throws -> Void) throws {
    let range = wanted.clamped(to: 0..<size)
    guard !range.isEmpty else { return }
    let cipher = ChunkCipher(key)
    var sealed = [UInt8](repeating: 0, count: Self.chunkSize + tagSize)
    var plain = [UInt8](repeating: 0, count: Self.chunkSize)
    defer { plain.wipe() }
    for index in range.lowerBound / Self.chunkSize...(range.upperBound - 1) / Self.chunkSize {
      let start = index * Self.chunkSize
      let part = max(0, range.lowerBound - start)..<min(Self.chunkSize, range.upperBound - start)
      if index < memory.count {
        try sink(memory[index][part])
      } else if index < size / Self.chunkSize, let file {
        let place = (index - memory.count) * sealed.count
        let count = try file.read(into: &sealed, sealed.indices, at: place)
        try cipher.open(sealed[..<count], index: index, isLast: false, into: &plain, at: 0)
        try sink(plain[part])
      } else {
        try sink(tail[part])
      }
    }
  }

  private func endChunk() throws {
    if memory.count < chunksInMemory {
      memory.append(tail)
    } else {
      let file = try self.file ?? Descriptor(unnamedIn: folder)
      self.file = file
      var sealed = [UInt8](repeating: 0, count: Self.chunkSize + tagSize)
      ChunkCipher(key).seal(
        tail[...], index: size / Self.chunkSize - 1, isLast: false, into: &sealed, at: 0)
      try file.write(sealed[...])
      tail.wipe()
    }
    tail.removeAll(keepingCapacity: true)
  }
}
