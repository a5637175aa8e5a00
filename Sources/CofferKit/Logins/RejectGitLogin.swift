import CofferCatalog

/// Keeps a login that the host has refused from git. One that git saved goes to the trash, and any
/// other stays as it is and joins the ``GitRefusals``.
package struct RejectGitLogin: VaultRequest, WireRequest {
  package static let name = "git.erase"
  package static let policy = Policy.use

  private let login: GitLogin

  package init(_ login: GitLogin) { self.login = login }

  package func run(in vault: Vault) throws {
    try vault.catalog.write { transaction in
      // For a login without a user name, git has asked the person for one.
      let refused = try transaction.snapshot.gitCandidates(for: login.url).filter {
        login.password == nil
          ? $0.isFor(user: login.username)
          : login.password == $0.password
            && ($0.isFor(user: login.username) || $0.item.username == nil)
      }
      let own = refused.filter(\.isOwn)
      try transaction.trash(own.map(\.entry))
      // With no password named, what is meant is the login that git would have been given.
      guard login.password != nil || own.isEmpty else { return }
      try transaction.setRefused(true, refused.filter { !$0.isOwn })
    }
  }
}
