import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Gives back the key that ``WrapDraftKey`` was given, or says what stands in the way.
package struct UnwrapDraftKey: VaultRequest, WireRequest {
  package static let name = "draft.unwrap-key"
  package static let policy = Policy.passive

  package enum Reply: Codable, Sendable {
    case open(key: [UInt8])
    case locked(folder: Item)
    /// Its folder has lost its password, or is gone.
    case needsFormerPassword
    case ofAnotherVault
  }

  private let wrapped: [UInt8]
  @HandedOver private var formerPassword: Password?

  package init(_ wrapped: [UInt8], formerPassword: Password?) {
    self.wrapped = wrapped
    self.formerPassword = formerPassword
  }

  package func run(in vault: Vault) throws -> Reply {
    let snapshot = try vault.catalog.read { $0 }
    guard let wrapped = try WrappedDraftKey(opening: wrapped, with: snapshot.keyring) else {
      return .ofAnotherVault
    }
    let hiding = (wrapped.things + wrapped.folders).compactMap(snapshot.lockedFolder(hiding:))
    let shut = wrapped.folders.filter { snapshot.tree.locks[$0]?.isOpen == false }
    var keys = snapshot.folderKeys
    if let formerPassword {
      let wraps = try snapshot.wraps(of: wrapped.locks)
      keys.merge(try FolderKeys(vault: vault).open(wraps, with: formerPassword).keys) { $1 }
    }
    var bytes = wrapped.bytes
    for lock in wrapped.locks.reversed() {
      guard let key = keys[lock] else {
        return try snapshot.folder(lockedWith: lock).map(Reply.locked) ?? .needsFormerPassword
      }
      bytes = try key.open(bytes, in: WrappedDraftKey.context)
    }
    if let folder = (hiding + shut.compactMap(snapshot.liveEntry)).first {
      return .locked(folder: try snapshot.describe(folder))
    }
    return .open(key: bytes)
  }
}

extension Snapshot {
  /// The locked folder whose password, old or new, gives a key.
  fileprivate func folder(lockedWith key: Identifier) throws -> Item? {
    let ids = tree.locks.filter { _, lock in
      !lock.isOpen && lock.keys.map(firstKey).contains(firstKey(of: key))
    }
    return try ids.keys.sorted().compactMap { tree.entries[$0] }.first(where: tree.isLive)
      .map { try describe($0) }
  }
}
