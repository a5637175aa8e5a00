extension Store {
  /// Makes one more vault in the store, a discreet one. It needs no other vault's password, and to
  /// anyone without its own, it looks like filler.
  ///
  /// A password that opens a vault already is refused, and counts as a wrong one.
  ///
  /// - Parameter secretKey: Needed only on a device that does not have the store's Secret Key.
  public func addVault(password: Password, secretKey: SecretKey? = nil) throws -> Vault {
    try translatingErrors {
      try addVault(password: password, at: keyedHeaders(secretKey: secretKey))
    }
  }
}
