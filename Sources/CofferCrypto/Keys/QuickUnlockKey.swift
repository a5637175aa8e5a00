extension Key where Purpose == Role.Master {
  /// For a PIN or a fingerprint: from the 256 random bits that the device releases, and the Secret
  /// Key. So neither is a way round a security key.
  package init(released: SecretBytes, secret: StoreSecret, salt: [UInt8]) {
    self = Key(bytes: .frame(released, secret.bytes)).derive("vault-device-v2", salt: salt)
  }
}
