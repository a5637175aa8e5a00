import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Tells pictures apart by their sizes, their starts, their middles and their ends. It decides where a
/// file goes. Nothing is deleted on its word.
struct PictureDigest: Hashable, Sendable {
  let size: Int
  let digest: UInt64

  private static func ranges(size: Int) -> [Range<Int>] {
    [0..<32_768, size / 2..<size / 2 + 4096, size - 4096..<size].map { $0.clamped(to: 0..<size) }
  }

  /// The first eight bytes of a SHA-256.
  static func digest(of bytes: some Sequence<UInt8>) -> UInt64 {
    sha256(Array(bytes)).prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
  }
}

extension PictureDigest {
  /// Nil if the file is damaged there, or not here yet.
  init?(_ file: StoredFile, with reader: StreamReader) throws {
    var sample: [UInt8] = []
    defer { sample.wipe() }
    do {
      for range in Self.ranges(size: file.stream.size) {
        try reading("It") { try reader.read(file, range: range, meter: nil) { sample += $0 } }
      }
    } catch let error as CofferError where error.kind == .damaged {
      return nil
    }
    self.init(size: file.stream.size, digest: Self.digest(of: sample))
  }

  /// Reads a source to its end.
  init(size: Int, reading source: Source) throws {
    let ranges = Self.ranges(size: size)
    var (buffer, offset) = ([UInt8](repeating: 0, count: min(size + 1, 1 << 18)), 0)
    var parts = ranges.map { _ in [UInt8]() }
    defer {
      buffer.wipe()
      for index in parts.indices { parts[index].wipe() }
    }
    let whole = buffer.indices
    while case let count = try source(&buffer, whole), count > 0 {
      for (index, range) in ranges.enumerated() {
        let part = range.clamped(to: offset..<offset + count)
        parts[index] += buffer[(part.lowerBound - offset)..<(part.upperBound - offset)]
      }
      offset += count
    }
    self.init(size: offset, digest: Self.digest(of: parts.joined()))
  }
}
