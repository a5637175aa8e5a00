import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Seals a key so that it opens only while this vault and some of its folders do. Nothing is stored.
package struct WrapDraftKey: VaultRequest, WireRequest {
  package static let name = "draft.wrap-key"
  package static let policy = Policy.passive

  private let key: [UInt8]
  private let things: [ItemPath]
  private let folders: [ItemPath]

  package init(_ key: [UInt8], about things: [ItemPath], addingTo folders: [ItemPath]) {
    (self.key, self.things, self.folders) = (key, things, folders)
  }

  package func run(in vault: Vault) throws -> [UInt8] {
    try vault.catalog.read { snapshot in
      let things = try things.map { try snapshot.target($0)[0] }
      let folders = try folders.filter { !$0.names.isEmpty }.map { try snapshot.target($0)[0] }
      for folder in folders { try snapshot.requireOpen(snapshot.tree.path(of: folder)) }
      let holders = folders + (things + folders).flatMap { snapshot.tree.ancestors(of: $0) }
      let locks = holders.compactMap { snapshot.tree.locks[$0.id]?.openKey }.withoutRepeats
      let bytes = try locks.reduce(key) { inner, lock in
        guard let key = snapshot.folderKeys[lock] else { throw CofferError.changedMeanwhile }
        return key.seal(inner, in: WrappedDraftKey.context)
      }
      return try WrappedDraftKey(
        locks: locks, things: things.map(\.id), folders: folders.map(\.id), bytes: bytes
      ).sealed(with: snapshot.keyring)
    }
  }
}
