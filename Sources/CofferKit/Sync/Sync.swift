import CofferSync

/// Syncs with each remote in turn. One that fails is reported, and does not stop the others.
package struct Sync: VaultRequest, WireRequest {
  package static let name = "sync"
  package static let policy = Policy.use

  private let options: SyncOptions

  package init(_ options: SyncOptions = SyncOptions()) { self.options = options }

  package func run(in vault: Vault) throws -> [SyncReport] {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> [SyncReport] {
    try Synchronizer(of: vault.local).sync(options, through: connect)
  }
}
