import CofferCrypto
import CofferSystem

/// Where security keys are plugged in.
package protocol SecurityKeyPort: Sendable {
  /// Makes a credential on the one key that is plugged in and is not among `added`.
  ///
  /// - Parameter withPIN: Whether each use is to take the key's PIN, if it has one.
  func enroll(_ name: String, withPIN: Bool, besides added: [SecurityKey], asking holder: KeyHolder)
    throws -> SecurityKey.Credential

  /// The pair of whichever of `keys` is plugged in, after one touch.
  func pair(ofAny keys: [SecurityKey], asking holder: KeyHolder) throws -> SecurityKeyPair
}

/// The person who has the security key. Each closure is given the key's name.
package struct KeyHolder {
  package let pin: (String) throws -> SecretBytes
  package let askForTouch: (_ name: String, _ isAgain: Bool) -> Void
  package let stop: Cancellation

  package init(
    pin: @escaping (String) throws -> SecretBytes, askForTouch: @escaping (String, Bool) -> Void,
    stop: Cancellation
  ) {
    (self.pin, self.askForTouch, self.stop) = (pin, askForTouch, stop)
  }
}
