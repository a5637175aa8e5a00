import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

extension StreamReader {
  package func read(
    _ file: StoredFile, range: Range<Int>? = nil, meter: Meter?,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    try read(file.stream, under: file.key, range: range) { bytes in
      try meter?.advance(by: bytes.count)
      try sink(bytes)
    }
  }

  /// Whether `source` gives exactly the bytes of `file`.
  package func matches(_ file: StoredFile, _ source: StreamPacker.Source, meter: Meter?) throws
    -> Bool
  {
    struct Differs: Error {}
    var buffer = [UInt8](repeating: 0, count: 1)
    defer { buffer.wipe() }
    do {
      try read(file, meter: meter) { stored in
        if buffer.count < stored.count { buffer = [UInt8](repeating: 0, count: stored.count) }
        let count = try source(&buffer, 0..<stored.count)
        guard buffer[..<count].compare(stored) == 0 else { throw Differs() }
      }
    } catch is Differs {
      return false
    }
    return try source(&buffer, 0..<1) == 0
  }

  /// A file's thumbnail and words, end to end. Nil if it has neither, or they are damaged.
  package func derived(of file: StoredFile) throws -> [UInt8]? {
    try derived(of: file, in: 0..<(file.derived?.size ?? 0))
  }

  /// Nil if the file has none, or it is damaged.
  package func thumbnail(of file: StoredFile) throws -> [UInt8]? {
    try derived(of: file, in: 0..<file.thumbnailSize)
  }

  /// Nil if the file has none, or they are damaged.
  package func words(of file: StoredFile) throws -> [UInt8]? {
    try derived(of: file, in: file.thumbnailSize..<(file.derived?.size ?? 0))
  }

  private func derived(of file: StoredFile, in range: Range<Int>) throws -> [UInt8]? {
    guard let derived = file.derived, !range.isEmpty else { return nil }
    var bytes: [UInt8] = []
    do { try read(derived, under: file.key, range: range) { bytes += $0 } } catch
      where error is BlockDamage || error is Unauthentic
    {
      return nil
    }
    return bytes
  }

  /// Gives a file's bytes, from its start, as they are asked for.
  package func content(of file: StoredFile) -> StreamPacker.Source {
    var offset = 0
    return { buffer, range in
      let start = offset
      try self.read(file, range: start..<start + range.count, meter: nil) {
        buffer.overwrite(at: range.lowerBound + offset - start, with: $0)
        offset += $0.count
      }
      return offset - start
    }
  }
}

extension Snapshot {
  /// Reads the streams of both ledgers.
  package func reader() -> StreamReader {
    let storage = shared.storage
    return StreamReader(storage.heap, keys: storage.keys.recognizing(ledger(.local)?.storage.keys))
  }
}
