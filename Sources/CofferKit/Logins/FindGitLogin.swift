import CofferCatalog

/// The login that fits best: git's own before others, and the latest of those.
package struct FindGitLogin: VaultRequest, WireRequest {
  package static let name = "git.get"
  package static let policy = Policy.use

  private let request: GitLogin

  package init(for request: GitLogin) { self.request = request }

  package func run(in vault: Vault) throws -> GitLogin? {
    try vault.catalog.read {
      try $0.logins(for: request).last.map {
        GitLogin(url: request.url, username: $0.item.username, password: $0.password)
      }
    }
  }
}
