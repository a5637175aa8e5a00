import CofferCatalog
import CofferCredentials
import CofferLedger

/// What may be shown of a passkey: nothing with which to sign.
package struct PasskeySummary: Codable, Sendable {
  package let path: ItemPath
  package let relyingParty, userName: String
  package let backup: Passkey.Backup

  fileprivate init(_ passkey: Passkey, at path: ItemPath) {
    (self.path, backup) = (path, passkey.backup)
    (relyingParty, userName) = (passkey.relyingParty, passkey.userName)
  }
}

/// Describes a login's passkey.
package struct GetPasskey: VaultRequest, WireRequest {
  package static let name = "passkey.get"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> PasskeySummary {
    try vault.catalog.read { snapshot in
      let entry = try snapshot.item(path)
      let place = snapshot.tree.path(of: entry)
      return PasskeySummary(try snapshot.open(entry).storedPasskey(at: place), at: place)
    }
  }
}

/// Corrects what a passkey tells its site of backups, for one whose export did not say what it was
/// registered with. The former setting stays in the history.
package struct SetPasskeyBackup: VaultRequest, WireRequest {
  package static let name = "passkey.backup"
  package static let policy = Policy.use

  private let path: ItemPath
  private let backup: Passkey.Backup

  package init(_ path: ItemPath, to backup: Passkey.Backup) {
    (self.path, self.backup) = (path, backup)
  }

  package func run(in vault: Vault) throws -> PasskeySummary {
    try vault.catalog.write { transaction in
      let entry = try transaction.snapshot.item(path)
      let place = transaction.snapshot.tree.path(of: entry)
      var open = try transaction.snapshot.open(entry)
      var passkey = try open.storedPasskey(at: place)
      if passkey.backup != backup {
        passkey.backup = backup
        try open.set(passkey)
        try transaction.save(open.finish(at: vault.now))
      }
      return PasskeySummary(passkey, at: place)
    }
  }
}

extension OpenRecord {
  fileprivate func storedPasskey(at path: ItemPath) throws -> Passkey {
    guard let value = self[Field.passkey] else {
      throw CofferError(.notFound, "'\(path)' has no passkey.", remedy: .showItem)
    }
    var passkey = try Passkey(parsing: reading("'\(path)'") { try plaintext(of: value) }.text)
    passkey.backup = try backup(of: passkey)
    return passkey
  }
}
