/// An error in two parts, so that a ``Finding`` can show them apart.
package protocol DeviceFailure: Error, CustomStringConvertible {
  var cause: String { get }
  /// The next step.
  var advice: String { get }
}

extension DeviceFailure {
  package var description: String { "\(cause) \(advice)" }
}

/// Next steps that several messages share.
enum Advice {
  static let words = "Your password with the 12 words (--words-file) always opens the vault."
  static let startAfresh =
    "run 'coffer keystore switch' with tpm, secret-service or file, and "
    + "'coffer secret-key restore --words-file FILE'."
  static let setLockoutPassword =
    "Run 'tpm2_changeauth -c lockout file:-' (from tpm2-tools), type a long password, and keep it "
    + "away from this device."
  static let limitGuesses =
    "Run 'tpm2_dictionarylockout --setup-parameters --max-tries=10 --recovery-time=3600 "
    + "--lockout-recovery-time=86400 --auth=file:-' (from tpm2-tools) and type the TPM's lockout "
    + "password."
}
