import CofferCatalog
import CofferModel

/// Takes the next steps in giving back the space of purged files, and of blocks that are part-filled.
package struct ReclaimSpace: VaultRequest {
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws { try Reclaimer.run(in: vault) }

  /// Follows each request that has succeeded. That stands, whatever goes wrong here.
  static func runIfDue(in vault: Vault) {
    guard vault.catalog.takeNewsOfSpace() else { return }
    var quiet = vault
    quiet.monitor.progress = { _, _ in }
    do { try Reclaimer.run(in: quiet) } catch {
      let error = CofferError(error)
      guard error.kind != .cancelled, !error.isOutOfSpace else { return }
      vault.monitor.tell(Message("Some unused space is not given back yet.", because: error))
    }
  }
}
