import Glibc

extension [UInt8] {
  /// The text in UTF-8, by iconv, as far as the first bytes that are not `encoding`. Nil if iconv
  /// knows no such encoding.
  package func decoded(from encoding: String) -> (text: [UInt8], isWhole: Bool)? {
    // To iconv an empty name is the locale's, and a slash begins options that drop bytes.
    guard !encoding.isEmpty, !encoding.contains("/"), let converter = iconv_open("UTF-8", encoding),
      Int(bitPattern: converter) != -1
    else { return nil }
    defer { iconv_close(converter) }
    var (text, part) = ([UInt8](), [CChar](repeating: 0, count: 64 << 10))
    let isWhole = withUnsafeBytes { source in
      // iconv only reads its input, whatever its signature says.
      var input = UnsafeMutablePointer(mutating: source.bindMemory(to: CChar.self).baseAddress)
      var left = source.count
      return part.withUnsafeMutableBufferPointer { part in
        while true {
          var (output, room) = (part.baseAddress, part.count)
          let isFlush = left == 0
          // A call with no input gives out a letter that was held back for its accents.
          let result =
            isFlush
            ? iconv(converter, nil, nil, &output, &room)
            : iconv(converter, &input, &left, &output, &room)
          let hasFailed = result == -1 && errno != E2BIG
          text += UnsafeRawBufferPointer(start: part.baseAddress, count: part.count - room)
          if hasFailed || isFlush { return !hasFailed }
        }
      }
    }
    return (text, isWhole)
  }
}

extension Collection<UInt8> {
  /// The bytes as text, with U+FFFD for any that are not UTF-8.
  package var text: String { String(decoding: self, as: UTF8.self) }
}
