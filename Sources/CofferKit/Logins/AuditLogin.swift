import CofferCatalog
import CofferCredentials
import CofferLedger

/// An audit of one login's password alone: it has that login and those that share its password.
package struct AuditLogin: VaultRequest, WireRequest {
  package static let name = "login.audit-one"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Audit {
    let snapshot = try vault.catalog.read { $0 }
    let own = try snapshot.item(path)
    var password = try reading("'\(path)'") { try snapshot.open(own).password }
    defer { password.wipe() }
    let sharers = try snapshot.tree.placed.filter { entry in
      try vault.monitor.cancellation.check()
      guard !password.isEmpty, entry.type == .login, snapshot.tree.isLive(entry) else {
        return false
      }
      var other = (try? snapshot.open(entry).password) ?? []
      defer { other.wipe() }
      return other == password
    }
    return try Audit(of: sharers, in: snapshot, of: vault, withHashes: false)
  }
}

extension OpenRecord {
  /// Empty if it has none.
  fileprivate var password: [UInt8] {
    get throws { try self[Field.secret("password")].map(plaintext) ?? [] }
  }
}
