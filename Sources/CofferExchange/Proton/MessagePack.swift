import CofferSystem

extension JSON {
  /// Reads as much of MessagePack as Proton's passkeys use. Bytes become a list of numbers.
  init(messagePack bytes: [UInt8]) throws {
    var reader = ByteReader(bytes[...])
    self = try reader.packed(depth: 0)
  }
}

extension ByteReader {
  fileprivate mutating func packed(depth: Int) throws -> JSON {
    guard depth < 32 else { throw Malformed() }
    let tag = Int(try byte())
    switch tag {
    case 0x00...0x7f: return .int(tag)
    case 0xe0...0xff: return .int(tag - 256)
    case 0xc0: return .null
    case 0xc2, 0xc3: return .bool(tag == 0xc3)
    case 0xcc...0xce: return .int(try bigEndian(1 << (tag - 0xcc)))
    case 0xd0...0xd2:
      let spare = 64 - 8 << (tag - 0xd0)
      return .int((try bigEndian(1 << (tag - 0xd0)) << spare) >> spare)
    case 0xc4...0xc6: return .array(try raw(bigEndian(1 << (tag - 0xc4))).map { .int(Int($0)) })
    case 0xa0...0xbf, 0xd9...0xdb:
      return .string(try raw(tag < 0xc0 ? tag & 31 : bigEndian(1 << (tag - 0xd9))).text)
    case 0x90...0x9f, 0xdc, 0xdd:
      return .array(try values(tag < 0xc0 ? tag & 15 : bigEndian(2 << (tag - 0xdc)), depth: depth))
    case 0x80...0x8f, 0xde, 0xdf:
      let all = try values(2 * (tag < 0xc0 ? tag & 15 : bigEndian(2 << (tag - 0xde))), depth: depth)
      return .object(
        stride(from: 0, to: all.count, by: 2).map { (all[$0].text ?? "", all[$0 + 1]) })
    default: throw Malformed()
    }
  }

  private mutating func values(_ count: Int, depth: Int) throws -> [JSON] {
    guard count <= rest.count else { throw Malformed() }
    return try (0..<count).map { _ in try packed(depth: depth + 1) }
  }

  private mutating func bigEndian(_ count: Int) throws -> Int {
    try raw(count).reversed().littleEndian
  }
}
