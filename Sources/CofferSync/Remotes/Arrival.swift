import CofferCatalog
import CofferLedger
import CofferModel

/// Finds out whether a vault's changes have reached a remote. An ``Outbox`` is sent with no key, so
/// the vault has no note of that. It changes nothing, here or there.
package struct Arrival {
  private let vault: LocalVault

  package init(of vault: LocalVault) { self.vault = vault }

  /// Whether the remote's roots know all that the vault does, whatever else they know.
  package func isComplete(at files: any RemoteFiles) throws -> Bool {
    let catalog = vault.catalog
    return try catalog.holdingBlocks {
      let ours = try catalog.wholeLedger(to: "sync")
      var replica = try vault.replica(atTopOf: files)
      replica.presume(Array(replica.markers.keys), catalog.heap.geometry)
      if replica.markers.isEmpty { replica = try vault.replica(of: files) }
      let epoch = catalog.storage.keyring.epoch
      let roots = try replica.read(
        roots: replica.roots(of: catalog.storage.keys).filter { $0.epoch == epoch },
        of: catalog.storage.keys, catalog.heap
      ).map(\.root)
      let digest = ours.digest
      if roots.contains(where: { $0.digest(in: epoch) == digest }) { return true }
      let ledgers = try Pull(roots, from: replica, into: vault, ours).ledgers
      guard var theirs = ledgers.first else { return false }
      try theirs.merge(Array(ledgers.dropFirst()), segments: []) { _ in true }
      return try theirs.merge([ours], segments: []) { _ in true }.isEmpty
    }
  }
}
