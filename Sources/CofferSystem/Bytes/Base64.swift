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

  /// Reads base64 in either alphabet, with or without padding, among any white space.
  package init?(base64 text: String) {
    var (bytes, bits, count, isPadded) = ([UInt8](), 0, 0, false)
    bytes.reserveCapacity(text.utf8.count / 4 * 3 + 2)
    for digit in text.utf8 {
      let value: UInt8
      switch digit {
      case 65...90: value = digit - 65
      case 97...122: value = digit - 71
      case 48...57: value = digit + 4
      case UInt8(ascii: "+"), UInt8(ascii: "-"): value = 62
      case UInt8(ascii: "/"), UInt8(ascii: "_"): value = 63
      case 9, 10, 13, 32, UInt8(ascii: "="):
        isPadded = isPadded || digit == UInt8(ascii: "=")
        continue
      default: return nil
      }
      guard !isPadded else { return nil }
      (bits, count) = ((bits & 255) << 6 | Int(value), count + 6)
      guard count >= 8 else { continue }
      count -= 8
      bytes.append(UInt8(truncatingIfNeeded: bits >> count))
    }
    guard count < 6 else { return nil }
    self = bytes
  }
}
