import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Seals a key so that it opens only while this vault and some of its folders do. Nothing is stored.
package struct WrapDraftKey: VaultRequest, WireRequest {
  package static let name = "draft.wrap-key"
  package static let policy = Policy.use

  private let key: [UInt8]
  private let folders: [ItemPath]

  package init(_ key: [UInt8], for folders: [ItemPath]) {
    (self.key, self.folders) = (key, folders)
  }

  package func run(in vault: Vault) throws -> [UInt8] {
    try vault.catalog.read { snapshot in
      let locks = try folders.compactMap(snapshot.openKey).withoutRepeats
      let bytes = try locks.reduce(key) { inner, lock in
        guard let key = snapshot.folderKeys[lock] else { throw CofferError.changedMeanwhile }
        return key.seal(inner, in: WrappedDraftKey.context)
      }
      return try WrappedDraftKey(locks: locks, bytes: bytes).sealed(with: snapshot.keyring)
    }
  }
}

extension Snapshot {
  /// The key that new items in a folder go under, if it has one. Throws if that is not at hand.
  fileprivate func openKey(of path: ItemPath) throws -> Identifier? {
    guard !path.names.isEmpty else { return nil }
    try requireOpen(path)
    let folder = try target(path)[0]
    return ([folder] + tree.ancestors(of: folder)).compactMap { tree.locks[$0.id]?.openKey }.first
  }
}
