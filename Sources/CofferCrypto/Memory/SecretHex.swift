internal import CSodium

// Hexadecimal in constant time, for a place that keeps secrets only as text.

extension SecretBytes {
  package var hexDigits: SecretBytes {
    SecretBytes(capacity: 2 * count + 1) { text in
      let digits = text.bindMemory(to: CChar.self).baseAddress.orOutOfMemory
      _ = withPointer { sodium_bin2hex(digits, text.count, $0, count) }
      return 2 * count
    }
  }

  /// The bytes that these digits stand for, or nil if they are not pairs of hexadecimal digits.
  package var fromHexDigits: SecretBytes? {
    try? SecretBytes.derived(count: count / 2) { bytes in
      withPointer { text in
        text.withMemoryRebound(to: CChar.self, capacity: count) {
          sodium_hex2bin(bytes, count / 2, $0, count, nil, nil, nil) == 0
        }
      }
    }
  }
}
