import CofferCredentials
import CofferCrypto
import CofferSystem

extension Passkey {
  /// PKCS #8 for a key on P-256, up to its scalar, and between that and its point.
  private static let keyFrame = [
    "308187020100301306072a8648ce3d020106082a8648ce3d030107046d306b0201010420", "a14403420004",
  ].map { [UInt8](hex: $0.utf8) ?? [] }

  /// As PKCS #8, for a program that keeps the bare numbers.
  static func keyOnP256(_ scalar: [UInt8], x: [UInt8], y: [UInt8]) -> SecretBytes {
    SecretBytes(copying: [keyFrame[0], scalar, keyFrame[1], x, y].flatMap { $0 })
  }
}
