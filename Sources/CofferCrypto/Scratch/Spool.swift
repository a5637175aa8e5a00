import CofferSystem

/// Bytes that are put aside for a while: the first in memory, and the rest in a file without a name,
/// sealed under a key that only this object has.
///
/// One thread writes it. While none does, any may read it.
package final class Spool {
  /// Its file could not be made or written. What it took before can still be read.
  package struct Failure: Error, CustomStringConvertible {
    let cause: any Error

    package var description: String {
      "A sealed temporary file is needed. \(cause) TMPDIR chooses its folder."
    }
  }

  package static let chunkSize = 64 << 10

  package static var usualFolder: FilePath {
    CurrentProcess.variable("TMPDIR").map(FilePath.init(bytes:)) ?? "/var/tmp"
  }

  package private(set) var size = 0
  private let folder: FilePath
  private let chunksInMemory: Int
  private let key = Key<Role.Content>.random().chunks(of: .random(), cipher: .preferred)
  private var memory: [[UInt8]] = []
  private var file: Descriptor?
  private var chunksInFile = 0
  /// The chunk that is being filled. In the end it is the last.
  private var tail: [UInt8] = []
  /// Part of a chunk may be in the file, so nothing can follow it.
  private var failure: Failure?

  /// - Parameter memoryLimit: About how many bytes may stay in memory.
  package init(memoryLimit: Int, spillingInto folder: FilePath) {
    self.folder = folder
    chunksInMemory = max(1, memoryLimit / Self.chunkSize)
    tail.reserveCapacity(Self.chunkSize)
  }

  deinit {
    for index in memory.indices { memory[index].wipe() }
    tail.wipe()
  }

  package var memorySize: Int { memory.count * Self.chunkSize + tail.count }

  /// Throws if it has ever failed to take bytes.
  package func requireWhole() throws { if let failure { throw failure } }

  package func append(_ bytes: ArraySlice<UInt8>) throws {
    try requireWhole()
    var rest = bytes
    while !rest.isEmpty {
      let part = rest.prefix(Self.chunkSize - tail.count)
      tail += part
      size += part.count
      rest = rest.dropFirst(part.count)
      if tail.count == Self.chunkSize { try endChunk() }
    }
  }

  package func read(_ wanted: Range<Int>, to sink: (ArraySlice<UInt8>) throws -> Void) throws {
    let range = wanted.clamped(to: 0..<size)
    guard !range.isEmpty else { return }
    for index in range.lowerBound / Self.chunkSize...(range.upperBound - 1) / Self.chunkSize {
      let start = index * Self.chunkSize
      let part = max(0, range.lowerBound - start)..<min(Self.chunkSize, range.upperBound - start)
      if index < memory.count {
        try sink(memory[index][part])
      } else if index < memory.count + chunksInFile, let file {
        var plain = try open(chunk: index, in: file)
        defer { plain.wipe() }
        try sink(plain[part])
      } else {
        try sink(tail[part])
      }
    }
  }

  /// Appends all of a stream, and returns where it is.
  package func keep(_ bytes: ByteStream) throws -> ByteRegion {
    let start = size
    try bytes.forEachPart(append)
    return region(from: start)
  }

  /// What has been appended since its size was `start`.
  package func region(from start: Int) -> ByteRegion {
    let whole = ByteRegion(size: size) { range in
      var bytes: [UInt8] = []
      bytes.reserveCapacity(range.count)
      try self.read(range) { bytes += $0 }
      return bytes
    }
    return whole[start..<size]
  }

  private func open(chunk index: Int, in file: Descriptor) throws -> [UInt8] {
    var sealed = [UInt8](repeating: 0, count: Self.chunkSize + tagSize)
    var plain = [UInt8](repeating: 0, count: Self.chunkSize)
    let place = (index - memory.count) * sealed.count
    let count = try file.read(into: &sealed, sealed.indices, at: place)
    try ChunkCipher(key).open(sealed[..<count], index: index, isLast: false, into: &plain, at: 0)
    return plain
  }

  private func endChunk() throws {
    if memory.count < chunksInMemory {
      memory.append(tail)
    } else {
      var sealed = [UInt8](repeating: 0, count: Self.chunkSize + tagSize)
      ChunkCipher(key).seal(
        tail[...], index: memory.count + chunksInFile, isLast: false, into: &sealed, at: 0)
      try spill(sealed)
      tail.wipe()
    }
    tail.removeAll(keepingCapacity: true)
  }

  private func spill(_ sealed: [UInt8]) throws {
    do {
      let file = try self.file ?? Descriptor(unnamedIn: folder)
      self.file = file
      try file.write(sealed[...])
      chunksInFile += 1
    } catch {
      failure = Failure(cause: error)
      throw Failure(cause: error)
    }
  }
}
