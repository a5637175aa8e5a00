import CofferLedger

extension Store {
  /// The store's headers, for work that comes with the Secret Key of an archive or a remote. That
  /// need not be the store's, and serves only if the device cannot give the store's own.
  func keyedHeaders(orGiven secretKey: SecretKey?) throws -> [KeyedHeader] {
    do { return try keyedHeaders() } catch let error as CofferError where error.kind != .cancelled {
      guard let secretKey, let given = try? keyedHeaders(secretKey: secretKey) else { throw error }
      return given
    }
  }
}
