import CofferCrypto

/// Where this device keeps small secrets. A secret in it is never overwritten.
///
/// Names are made of at most 128 lower-case ASCII letters, digits and hyphens.
package protocol Keystore: Sendable {
  /// The secret of that name, or nil if there is none. A keystore that cannot be reached throws.
  func secret(named name: String) throws -> SecretBytes?

  /// Saves a secret of 1 to ``keystoreSecretLimit`` bytes, durably. Returns false, having changed
  /// nothing, if the name is taken.
  func add(_ secret: SecretBytes, named name: String) throws -> Bool

  /// The name of every secret, sorted.
  func names() throws -> [String]

  /// Removes a secret for good. One that is already gone is no error.
  func remove(named name: String) throws
}

/// The most that a TPM seals.
package let keystoreSecretLimit = 128

/// A keystore that ``DeviceKeys`` can choose. It is bound to the TPM or keyring that it first used.
protocol KeystoreBackend: Keystore {
  /// Throws what adding a secret now would throw. It changes nothing.
  func check() throws

  /// Binds it to the TPM or keyring that is there now. What the earlier one holds is kept.
  func rebind() throws
}

func isSecretName(_ name: String) -> Bool {
  (1...128).contains(name.utf8.count)
    && name.utf8.allSatisfy("abcdefghijklmnopqrstuvwxyz0123456789-".utf8.contains)
}

/// Refuses what no keystore takes. Names become file names, so this keeps them in their folder.
func validate(name: String, secret: SecretBytes? = nil) throws {
  guard isSecretName(name) else { throw KeystoreError.badName }
  if let secret, !(1...keystoreSecretLimit).contains(secret.count) { throw KeystoreError.badSize }
}
