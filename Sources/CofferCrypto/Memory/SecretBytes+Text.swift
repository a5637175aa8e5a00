internal import CSodium

extension SecretBytes {
  /// Decodes base64 without a table look-up on its digits. White space is skipped.
  package convenience init?(base64 text: ArraySlice<UInt8>) {
    var isValid = false
    self.init(capacity: text.count) { buffer in
      var count = 0
      isValid = text.withUnsafeBytes {
        guard let digits = $0.baseAddress?.assumingMemoryBound(to: CChar.self) else { return false }
        return sodium_base642bin(
          buffer.bytePointer.orOutOfMemory, buffer.count, digits, $0.count, " \t\r\n", &count, nil,
          sodium_base64_VARIANT_ORIGINAL) == 0
      }
      return isValid ? count : 0
    }
    if !isValid { return nil }
  }

  /// Copies a C string, and wipes the original.
  convenience init(takingCString text: UnsafeMutablePointer<CChar>) {
    var count = 0
    while text[count] != 0 { count += 1 }
    self.init(copying: UnsafeRawBufferPointer(start: text, count: count))
    sodium_memzero(text, count)
  }

  /// Lends a guarded copy that ends in a zero byte.
  package func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    let copy = SecretBytes(capacity: count + 1) { buffer in
      withUnsafeBytes { buffer.copyMemory(from: $0) }
      return buffer.count
    }
    return copy.withPointer { $0.withMemoryRebound(to: CChar.self, capacity: copy.count, body) }
  }
}
