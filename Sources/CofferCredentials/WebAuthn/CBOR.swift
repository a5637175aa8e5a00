/// As much of RFC 8949 as an authenticator writes. A map's members stay in the order given.
enum CBOR {
  case int(Int)
  case bytes([UInt8])
  case text(String)
  case map([(CBOR, CBOR)])

  var encoded: [UInt8] {
    switch self {
    case .int(let value): value < 0 ? Self.head(1, -1 - value) : Self.head(0, value)
    case .bytes(let bytes): Self.head(2, bytes.count) + bytes
    case .text(let text): Self.head(3, text.utf8.count) + text.utf8
    case .map(let members):
      Self.head(5, members.count) + members.flatMap { $0.encoded + $1.encoded }
    }
  }

  private static func head(_ major: UInt8, _ number: Int) -> [UInt8] {
    switch number {
    case ..<24: [major << 5 | UInt8(number)]
    case ..<256: [major << 5 | 24, UInt8(number)]
    default: [major << 5 | 25] + UInt16(number).bigEndianBytes
    }
  }
}

extension FixedWidthInteger {
  var bigEndianBytes: [UInt8] {
    stride(from: bitWidth - 8, through: 0, by: -8).map { UInt8(truncatingIfNeeded: self >> $0) }
  }
}
