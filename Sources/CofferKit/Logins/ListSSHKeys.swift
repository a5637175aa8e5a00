import CofferCatalog
import CofferCredentials

/// The keys of the live SSH items, by path. One that cannot be used is passed over, so that it does
/// not take the others with it. They never leave the agent.
package struct ListSSHKeys: VaultRequest {
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [SSHKey] {
    let found = try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      return tree.placed.filter { $0.type == .ssh && tree.isLive($0) }.map {
        (entry: $0, path: tree.path(of: $0))
      }
    }
    return found.sorted { "\($0.path)" < "\($1.path)" }.compactMap {
      try? vault.storage.open($0.entry).sshKey(at: $0.path)
    }
  }
}
