import CofferCrypto
import CofferSystem

/// Base32 text as RFC 4648 has it, in upper case and without padding.
///
/// It keeps the digits that it was given, because services hand out secrets of any length, and
/// the bits after the last whole byte would not survive decoding.
package struct Base32: Hashable, Sendable {
  private static let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".utf8)

  package let text: String

  /// Reads digits of either case, among any white space and hyphens, with or without padding.
  package init?(_ typed: String) {
    var digits = typed.unicodeScalars.filter { !$0.properties.isWhitespace && $0 != "-" }[...]
    while digits.last == "=" { digits.removeLast() }
    let upper = String(digits).utf8.map { (97...122).contains($0) ? $0 - 32 : $0 }
    guard upper.allSatisfy(Self.alphabet.contains) else { return nil }
    text = String(decoding: upper, as: UTF8.self)
  }

  package init(encoding bytes: some Collection<UInt8>) {
    let padded = Array(bytes) + [0]
    let digits = stride(from: 0, to: 8 * bytes.count, by: 5).map { bit in
      let pair = Int(padded[bit / 8]) << 8 | Int(padded[bit / 8 + 1])
      return Self.alphabet[pair >> (11 - bit % 8) & 31]
    }
    text = String(decoding: digits, as: UTF8.self)
  }

  package var byteCount: Int { text.utf8.count * 5 / 8 }

  package var decoded: SecretBytes {
    var (bytes, bits, count) = ([UInt8](), 0, 0)
    bytes.reserveCapacity(byteCount)
    defer { bytes.wipe() }
    for digit in text.utf8 {
      bits = (bits & 255) << 5 | Int(digit >= 65 ? digit - 65 : digit - 24)
      count += 5
      guard count >= 8 else { continue }
      count -= 8
      bytes.append(UInt8(truncatingIfNeeded: bits >> count))
    }
    return SecretBytes(copying: bytes)
  }
}

extension Base32: CustomStringConvertible, CustomReflectable {
  package var description: String { "(secret)" }
  package var customMirror: Mirror { Mirror(self, children: []) }
}
