import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
import CofferSystem

extension Vault {
  /// The keys of the live SSH items, by path. One that cannot be used is passed over, so that it
  /// does not take the others with it.
  package func sshKeys() throws -> [SSHKey] {
    let found = try read { snapshot in
      let tree = snapshot.tree
      return tree.placed.filter { $0.type == .ssh && tree.isLive($0) }.map {
        (entry: $0, path: tree.path(of: $0))
      }
    }
    return found.sorted { "\($0.path)" < "\($1.path)" }.compactMap {
      try? storage.open($0.entry).sshKey(at: $0.path)
    }
  }
}

extension OpenRecord {
  func sshKey(at path: ItemPath) throws -> SSHKey {
    var file = try value(named: nil, at: path)
    defer { file.wipe() }
    let passphrase = (try? value(named: "passphrase", at: path)).map(SecretBytes.init(copying:))
    var key = try SSHKey(parsing: file, passphrase: passphrase)
    if key.comment.isEmpty { key.comment = "\(path)" }
    return key
  }

  /// Fills in the public half of a private key that has just been set, unless that was set too.
  ///
  /// - Returns: Why the agent will not be able to use the key, if it will not.
  mutating func completeSSHKey(at path: ItemPath) throws -> String? {
    let (own, other, passphrase) = (
      Field.secret("private-key"), Field.secret("public-key"), Field.secret("passphrase")
    )
    guard record.type == .ssh, self[own] != nil,
      self[own] != record[own] || self[passphrase] != record[passphrase]
    else { return nil }
    let key = Result { try sshKey(at: path) }
    if self[other] == record[other] {
      let line =
        (try? key.get().authorizedKey)
        ?? (try? SSHPublicKey(ofPrivateKey: value(named: nil, at: path)).authorizedKey())
      if let line { try set(other, secret: Array(line.utf8)) }
    }
    do { try key.get().check() } catch {
      return "The agent will not be able to use this key. \(error)"
    }
    return nil
  }
}
