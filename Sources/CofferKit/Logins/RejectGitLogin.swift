import CofferCatalog

/// Moves a login that git saved, and the host has refused, to the trash.
package struct RejectGitLogin: VaultRequest, WireRequest {
  package static let name = "git.erase"
  package static let policy = Policy.use

  private let login: GitLogin

  package init(_ login: GitLogin) { self.login = login }

  package func run(in vault: Vault) throws {
    try vault.catalog.write { transaction in
      let refused = try transaction.snapshot.logins(for: login).filter {
        $0.item.tags.contains(GitLogin.tag)
          && (login.password == nil || login.password == $0.password)
      }
      try transaction.trash(refused.map(\.entry))
    }
  }
}
