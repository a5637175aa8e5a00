import CofferSystem

// The data types of RFC 4251, section 5.

extension ByteReader {
  mutating func sshWord() throws -> Int { try raw(4).reduce(0) { $0 << 8 | Int($1) } }

  mutating func sshString() throws -> ArraySlice<UInt8> { try raw(sshWord()) }

  mutating func sshName() throws -> String { String(decoding: try sshString(), as: UTF8.self) }

  /// An `mpint` that is not negative, without leading zeros.
  mutating func sshNumber() throws -> ArraySlice<UInt8> {
    let bytes = try sshString()
    guard bytes.first ?? 0 < 0x80 else { throw Malformed() }
    return bytes.drop { $0 == 0 }
  }
}

extension ByteWriter {
  mutating func sshWord(_ value: Int) {
    for shift in [24, 16, 8, 0] { byte(UInt8(truncatingIfNeeded: value >> shift)) }
  }

  mutating func sshString(_ value: some Collection<UInt8>) {
    sshWord(value.count)
    raw(value)
  }

  mutating func sshNumber(_ value: [UInt8]) {
    let digits = value.drop { $0 == 0 }
    sshString((digits.first ?? 0 < 0x80 ? [] : [0]) + Array(digits))
  }
}
