/// Says that the work of a named ``HoldLease`` is over, so that any keys that it was lent go.
package struct EndLease: VaultRequest, WireRequest {
  package static let name = "lease.end"
  package static let policy = Policy.passive

  private let lease: String

  package init(named lease: String) { self.lease = lease }

  package func run(in vault: Vault) { vault.state.leases.end(lease) }
}
