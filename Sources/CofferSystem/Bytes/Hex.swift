extension Collection<UInt8> {
  /// The bytes in lower-case hexadecimal. Not constant-time, so not for secrets.
  @inlinable
  package var hex: String {
    func digit(_ value: UInt8) -> UInt8 { value + (value < 10 ? 48 : 87) }
    return String(unsafeUninitializedCapacity: 2 * count) { text in
      for (index, byte) in enumerated() {
        text[2 * index] = digit(byte >> 4)
        text[2 * index + 1] = digit(byte & 15)
      }
      return 2 * count
    }
  }
}

extension [UInt8] {
  /// Reads hexadecimal digits of either case.
  @inlinable
  package init?(hex: some Collection<UInt8>) {
    guard hex.count.isMultiple(of: 2) else { return nil }
    self.init(repeating: 0, count: hex.count / 2)
    for (index, digit) in hex.enumerated() {
      let value: UInt8
      switch digit {
      case 48...57: value = digit - 48
      case 65...70, 97...102: value = (digit | 32) - 87
      default: return nil
      }
      self[index / 2] = self[index / 2] << 4 | value
    }
  }
}

extension ArraySlice<UInt8> {
  /// With percent escapes undone. A percent sign that starts none stays.
  package var percentDecoded: [UInt8] {
    var (rest, bytes) = (self, [UInt8]())
    while let byte = rest.popFirst() {
      if byte == UInt8(ascii: "%"), let escaped = [UInt8](hex: rest.prefix(2))?.first {
        bytes.append(escaped)
        rest = rest.dropFirst(2)
      } else {
        bytes.append(byte)
      }
    }
    return bytes
  }
}
