import CofferSystem

/// Cuts a browser's stream into messages. Each follows its length, as 32 bits in the machine's own
/// byte order.
struct Inbox {
  enum Arrival: Equatable {
    case message([UInt8])
    /// Reported as soon as the length is known. The body is dropped as it comes.
    case tooLarge
  }

  /// The most bytes in a message either way. Browsers take no more from a host.
  static let limit = 1 << 20

  private var bytes: [UInt8] = []
  private var toSkip = 0

  static func framed(_ message: [UInt8]) -> [UInt8] {
    let length = UInt32(message.count).littleEndian
    return (0..<4).map { UInt8(truncatingIfNeeded: length >> (8 * $0)) } + message
  }

  mutating func add(_ more: [UInt8]) { bytes += more }

  mutating func next() -> Arrival? {
    let skipped = min(toSkip, bytes.count)
    bytes.removeFirst(skipped)
    toSkip -= skipped
    guard bytes.count >= 4 else { return nil }
    let count = Int(UInt32(littleEndian: bytes[..<4].reversed().reduce(0) { $0 << 8 | UInt32($1) }))
    guard count <= Self.limit else {
      toSkip = 4 + count
      return .tooLarge
    }
    guard bytes.count >= 4 + count else { return nil }
    toSkip = 4 + count
    return .message(Array(bytes[4..<toSkip]))
  }
}

extension Inbox: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(bytes: Array(try reader.blob()), toSkip: try reader.number())
  }

  func write(to writer: inout ByteWriter) {
    writer.blob(bytes)
    writer.number(toSkip)
  }
}
