import CofferSync

/// What the remotes hold under earlier keys. ``SyncOptions/taking`` brings it in.
package struct ListOffers: VaultRequest, WireRequest {
  package static let name = "sync.offers"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [Offer] {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> [Offer] {
    try Offers(of: vault.local).list(through: connect)
  }
}
