import CofferCatalog
import CofferCrypto
import CofferLedger

/// An audit of one login's password alone.
package struct AuditLogin: VaultRequest, WireRequest {
  package static let name = "login.audit-one"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    /// It has that one login.
    package let audit: Audit
    /// How many other live logins have its password.
    package let sharers: Int
    /// The first of those by title.
    package let sharer: Item?
  }

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Reply {
    let snapshot = try vault.catalog.read { snapshot in
      snapshot.consult(PasswordIndex.self) { $0.begin(with: snapshot.tree) }
      return snapshot
    }
    let (own, tree) = (try snapshot.item(path), snapshot.tree)
    var ids: Set<Identifier>?
    while ids == nil {
      try vault.monitor.cancellation.check()
      ids = snapshot.consult(PasswordIndex.self) { $0.sharers(with: own.id, in: snapshot) }
    }
    let sharers = (ids ?? []).compactMap { tree.entries[$0] }.filter(tree.isLive)
    let first = sharers.min { ($0.title, $0.id) < ($1.title, $1.id) }
    return Reply(
      audit: try Audit(of: [own], in: snapshot, of: vault, withHashes: false),
      sharers: sharers.count, sharer: try first.map { try snapshot.describe($0) })
  }
}
