import CofferSystem

/// The 256 random bits that only root can read, from which every fingerprint secret is derived.
package struct FingerprintRoot: Sendable {
  package static let size = keySize

  private let key: Key<FingerprintRoot>

  /// Reads one. Nil if `input` has any other size.
  package init?(from input: Descriptor) throws {
    let bytes = try SecretBytes(capacity: Self.size + 1) { try input.readSome(into: $0) }
    guard bytes.count == Self.size else { return nil }
    key = Key(bytes: bytes)
  }

  /// What a touch releases.
  ///
  /// - Parameter prints: A digest of the user's enrolled prints.
  package func secret(user: UInt32, salt: [UInt8], prints: [UInt8]) -> SecretBytes {
    derive("fingerprint-secret-v1", user, salt, prints).bytes
  }

  /// Public values that change when ``secret(user:salt:prints:)`` does, and say nothing else of it.
  /// The first depends on this root alone, and the second on the prints too.
  package func checks(user: UInt32, salt: [UInt8], prints: [UInt8]) -> (
    root: [UInt8], prints: [UInt8]
  ) {
    let marker = derive("fingerprint-check-v1", user, salt, [])
    return (marker.mac(Context("root")), marker.mac(Context("prints", prints)))
  }

  private func derive(_ label: String, _ user: UInt32, _ salt: [UInt8], _ prints: [UInt8])
    -> Key<Role.Naming>
  {
    key.derive(label, ByteWriter.encode { $0.word(UInt64(user)) }, prints, salt: salt)
  }
}
