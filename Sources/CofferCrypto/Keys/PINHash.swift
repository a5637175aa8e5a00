import CofferSystem

/// What a PIN comes to: which of two entries it picks, and the value that the TPM asks for.
///
/// Every PIN gives a well-formed result, so only the TPM can tell a right one from a wrong one.
package struct PINHash: Sendable {
  package static let saltSize = 16

  /// 0 or 1.
  package let entry: Int
  package let authorization: SecretBytes

  /// The slow step. `cost` must be within the ceiling.
  package init(pin: SecretBytes, store: String, salt: [UInt8], cost: PasswordCost) throws {
    let input = SecretBytes.frame(
      SecretBytes(copying: "device-pin-v1".utf8), SecretBytes(copying: store.utf8), pin.normalized)
    let hash = Key<PINHash>(bytes: try cost.derive(from: input, salt: salt))
    let picker: Key<PINHash> = hash.derive("pin-entry-v1")
    let proof: Key<PINHash> = hash.derive("pin-authorization-v1")
    entry = picker.bytes.withUnsafeBytes { Int($0[0] & 1) }
    authorization = proof.bytes
  }
}
