import CofferCrypto

/// Where this device keeps small secrets. A secret in it is never overwritten.
///
/// Names are made of lower-case ASCII letters, digits and hyphens.
package protocol Keystore: Sendable {
  /// The secret of that name, or nil if there is none. A keystore that cannot be reached throws.
  func secret(named name: String) throws -> SecretBytes?

  /// Saves a secret of at most ``keystoreSecretLimit`` bytes, durably. Returns false, having
  /// changed nothing, if the name is taken.
  func add(_ secret: SecretBytes, named name: String) throws -> Bool
}

package let keystoreSecretLimit = 128
