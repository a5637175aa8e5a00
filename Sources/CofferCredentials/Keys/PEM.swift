import CofferSystem

/// A PKCS #8 private key as text (RFC 7468).
package enum PEM {
  private static let (begin, end) = ("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----")

  package static func text(ofPrivateKey der: [UInt8]) -> String {
    let digits = Array(der.base64.utf8)
    let lines = stride(from: 0, to: digits.count, by: 64).map {
      String(decoding: digits[$0...].prefix(64), as: UTF8.self) + "\n"
    }
    return "\(begin)\n\(lines.joined())\(end)\n"
  }

  /// The base64 between the marks, or all of a text that has none.
  static func body(of text: String) -> String {
    text.replacing(begin, with: "").replacing(end, with: "")
  }
}
