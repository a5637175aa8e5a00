/// Encodes a stream of bytes in base64, as RFC 4648 has it.
package struct Base64Encoder {
  private static let alphabet = Array(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)

  private var carried: [UInt8] = []

  package init() {}

  /// The text for as much of the stream so far as makes whole groups of three.
  package mutating func encode(_ bytes: ArraySlice<UInt8>) -> [UInt8] {
    let all = carried + bytes
    let alphabet = Self.alphabet
    var text = [UInt8](repeating: 0, count: all.count / 3 * 4)
    for group in 0..<all.count / 3 {
      let bits = Int(all[3 * group]) << 16 | Int(all[3 * group + 1]) << 8 | Int(all[3 * group + 2])
      for digit in 0..<4 { text[4 * group + digit] = alphabet[bits >> (18 - 6 * digit) & 63] }
    }
    carried = all.suffix(all.count % 3)
    return text
  }

  /// The rest of the text, with its padding.
  package mutating func finish() -> [UInt8] {
    let missing = (3 - carried.count) % 3
    let text = encode(ArraySlice(repeating: 0, count: missing))
    return text.dropLast(missing) + [UInt8](repeating: UInt8(ascii: "="), count: missing)
  }
}

extension [UInt8] {
  package var base64: String {
    var encoder = Base64Encoder()
    return String(decoding: encoder.encode(self[...]) + encoder.finish(), as: UTF8.self)
  }
}

extension [UInt8] {
  /// In the alphabet for URLs, without padding.
  package var base64URL: String {
    String(base64.compactMap { $0 == "=" ? nil : $0 == "+" ? "-" : $0 == "/" ? "_" : $0 })
  }

  /// Reads what ``Base64Decoder`` does.
  package init?(base64 text: String) {
    var decoder = Base64Decoder()
    let bytes = decoder.decode(ArraySlice(text.utf8))
    guard decoder.isSound else { return nil }
    self = bytes
  }
}

/// Decodes a stream of base64 in either alphabet, with or without padding, among any white space.
package struct Base64Decoder {
  private static let (space, padding, other): (UInt8, UInt8, UInt8) = (64, 65, 66)

  /// Each digit's value, and one of those three for any other byte.
  private static let values = (0...UInt8.max).map { digit -> UInt8 in
    switch digit {
    case 65...90: digit - 65
    case 97...122: digit - 71
    case 48...57: digit + 4
    case UInt8(ascii: "+"), UInt8(ascii: "-"): 62
    case UInt8(ascii: "/"), UInt8(ascii: "_"): 63
    case 9, 10, 13, 32: space
    case UInt8(ascii: "="): padding
    default: other
    }
  }

  /// The last `count` of these bits belong to the next byte.
  private var (bits, count) = (0, 0)
  private var (isPadded, hasFlaw) = (false, false)

  package init() {}

  /// Whether the text so far is base64, and could end here.
  package var isSound: Bool { !hasFlaw && count < 6 }

  /// The bytes that this much more text completes. They mean nothing unless it ends sound.
  package mutating func decode(_ text: ArraySlice<UInt8>) -> [UInt8] {
    let values = Self.values
    return [UInt8](unsafeUninitializedCapacity: text.count * 3 / 4 + 1) { bytes, size in
      var (bits, count, written, index) = (self.bits, self.count, 0, text.startIndex)
      while index < text.endIndex {
        // Nearly all of a large text is whole groups of four digits.
        while count == 0, !isPadded, index + 4 <= text.endIndex {
          let (a, b) = (values[Int(text[index])], values[Int(text[index + 1])])
          let (c, d) = (values[Int(text[index + 2])], values[Int(text[index + 3])])
          guard a | b | c | d < 64 else { break }
          bytes[written] = a &<< 2 | b &>> 4
          bytes[written + 1] = b &<< 4 | c &>> 2
          bytes[written + 2] = c &<< 6 | d
          (written, index) = (written + 3, index + 4)
        }
        guard index < text.endIndex else { break }
        let value = values[Int(text[index])]
        index += 1
        if value == Self.padding { isPadded = true }
        if value == Self.other || value < 64 && isPadded { hasFlaw = true }
        guard value < 64 else { continue }
        (bits, count) = ((bits & 255) << 6 | Int(value), count + 6)
        guard count >= 8 else { continue }
        count -= 8
        bytes[written] = UInt8(truncatingIfNeeded: bits >> count)
        written += 1
      }
      (self.bits, self.count, size) = (bits, count, written)
    }
  }
}
