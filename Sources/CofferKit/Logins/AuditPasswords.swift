import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// Rates the password of each live login. What is in a locked folder is out of its sight.
package struct AuditPasswords: VaultRequest, WireRequest {
  package static let name = "login.audit"
  package static let policy = Policy.use

  /// Whether to add what a search for breaches needs.
  private let withHashes: Bool

  package init(withHashes: Bool) { self.withHashes = withHashes }

  package func run(in vault: Vault) throws -> Audit {
    let snapshot = try vault.catalog.read { $0 }
    let tree = snapshot.tree
    let entries = tree.placed.filter {
      ($0.type == .login || tree.locks[$0.id]?.isOpen == false) && tree.isLive($0)
    }
    return try Audit(of: entries, in: snapshot, of: vault, withHashes: withHashes)
  }
}

extension Audit {
  /// - Parameter entries: Logins, and locked folders.
  init(of entries: [Entry], in snapshot: Snapshot, of vault: Vault, withHashes: Bool) throws {
    let byID = Dictionary(uniqueKeysWithValues: entries.map { ($0.id.description, $0) })
    let items = try entries.map { try snapshot.describe($0) }.sortedByPath
    var failures = snapshot.isComplete ? [] : [CofferError.incompleteCatalog]
    var logins: [Audit.Login] = []
    var groups: [[UInt8]: Int] = [:]
    for item in items where item.type == .login {
      try vault.monitor.cancellation.check()
      guard let open = try byID[item.id].map(vault.storage.open),
        let head = open.record.heads(of: Field.secret("password")).last,
        let changed = open.record.edits.first(where: { $0.id == head.edit })?.time
      else { continue }
      do {
        var password = try reading("'\(item.path)'") { try open.plaintext(of: head.value) }
        defer { password.wipe() }
        if password.isEmpty { continue }
        let digest = sha256(password)
        groups[digest] = groups[digest] ?? groups.count
        let strength = Strength(of: SecretBytes(copying: password), related: item.words)
        logins.append(
          Audit.Login(
            item: item, bits: Int(strength.bits), group: groups[digest] ?? 0, changed: changed,
            age: Int(max(0, vault.now.seconds - max(0, changed.seconds))),
            hash: withHashes ? PasswordHash(of: password) : nil))
      } catch {
        failures.append(CofferError(error))
      }
    }
    self.init(
      logins: logins, lockedFolders: items.filter(\.isLocked).map(\.path), failures: failures)
  }
}

extension Item {
  /// What anyone who knows of the account would try as its password.
  fileprivate var words: [String] {
    let texts = [username, path.names.last?.text].compactMap { $0?.lowercased() }
    return texts + texts.flatMap { $0.split { !$0.isLetter && !$0.isNumber }.map(String.init) }
  }
}
