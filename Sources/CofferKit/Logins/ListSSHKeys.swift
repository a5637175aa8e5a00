import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// The key of an SSH item.
package struct StoredSSHKey: Sendable {
  package let key: SSHKey
  package let path: ItemPath
  /// Whether the person is to be asked before each signature.
  package let asksFirst: Bool
}

/// The keys of the live SSH items, by path. One that cannot be used is passed over, so that it does
/// not take the others with it. They never leave the agent.
package struct ListSSHKeys: VaultRequest {
  package static let policy = Policy.use

  private let wanted: [UInt8]?

  /// - Parameter wanted: The blob of a public key, to leave out all others.
  package init(only wanted: [UInt8]? = nil) { self.wanted = wanted }

  package func run(in vault: Vault) throws -> [StoredSSHKey] {
    let found = try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      return tree.placed.filter { $0.type == .ssh && tree.isLive($0) }.map {
        (entry: $0, path: snapshot.exactPath(of: $0))
      }
    }
    return found.sorted { "\($0.path)" < "\($1.path)" }.compactMap { entry, path in
      guard let open = try? vault.storage.open(entry), open.mayHold(wanted, at: path),
        let key = try? open.sshKey(at: path), wanted == nil || wanted == key.publicKey.blob
      else { return nil }
      return try? StoredSSHKey(key: key, path: path, asksFirst: open.asksBeforeSigning(at: path))
    }
  }
}

extension OpenRecord {
  /// A passphrase may cost a second, so no key is opened that is plainly another.
  fileprivate func mayHold(_ wanted: [UInt8]?, at path: ItemPath) -> Bool {
    guard let wanted, var file = try? value(named: nil, at: path) else { return true }
    defer { file.wipe() }
    return (try? SSHPublicKey(ofPrivateKey: file).blob).map { $0 == wanted } ?? true
  }

  /// It throws if the field is there and cannot be read, so that the key does not sign unasked.
  fileprivate func asksBeforeSigning(at path: ItemPath) throws -> Bool {
    do {
      return SSHConfirmation.isWanted(by: try value(named: SSHConfirmation.field, at: path).text)
    } catch let error as CofferError where error.kind == .notFound {
      return false
    }
  }
}
