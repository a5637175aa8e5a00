import CofferCatalog
import CofferCredentials
import CofferLedger

/// Keeps a login that has worked, unless the vault has it already. Then any refusal of it is over.
package struct SaveGitLogin: VaultRequest, WireRequest {
  package static let name = "git.store"
  package static let policy = Policy.use

  private let login: GitLogin

  package init(_ login: GitLogin) { self.login = login }

  package func run(in vault: Vault) throws {
    guard let address = WebAddress(login.url), let username = login.username,
      let password = login.password
    else { return }
    try vault.catalog.write { transaction in
      let known = try transaction.snapshot.gitCandidates(for: login.url).filter {
        $0.isFor(user: username)
      }
      let same = known.filter { $0.password == password }
      guard same.isEmpty else { return try transaction.setRefused(false, same) }
      var open: OpenRecord
      if let own = known.last, own.isOwn {
        open = try transaction.snapshot.open(own.entry)
      } else {
        let host = Name(address.host + (address.port.map { ":\($0)" } ?? "").utf8)
        let title = Name(username.isEmpty ? "token" : username)
        let path = transaction.snapshot.freePath(like: ItemPath(names: ["Git", host, title]))
        try transaction.snapshot.requireFree(path)
        open = try transaction.startRecord(.login, at: path)
        for change in [Change.username(username), .addURL(login.url), .addTag(GitLogin.tag)] {
          try open.apply(change.action, at: path)
        }
      }
      try open.apply(.set(field: nil, value: password), at: .top)
      try transaction.save(open.finish(at: vault.now))
    }
  }
}
