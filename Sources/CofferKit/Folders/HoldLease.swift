/// Lets what the one who asks goes on to do outlast a ``CloseFoldersToOthers``. It opens nothing that is
/// locked, and a ``LockFolder`` still ends it.
package struct HoldLease: KeyRequest {
  package typealias Reply = Void

  package static let name = "lease.hold"
  package static let policy = Policy.use
  package static let isForEveryone = false

  private let lease: String?

  /// - Parameter lease: A random name, for work of several requests. That lease lasts until ``EndLease``,
  ///   or until nobody has held it for a minute. Without one, it ends with the connection.
  package init(named lease: String? = nil) { self.lease = lease }

  package func run(in vault: Vault) -> Vault {
    var holding = vault
    holding.hold = vault.state.leases.hold(lease, in: vault.catalog)
    return holding
  }
}
