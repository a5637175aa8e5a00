import CofferCatalog

/// What the vault has for git.
package struct GitOffer: Equatable, Codable, Sendable {
  /// The login to use. Nil if there is none, or the person has to choose.
  package var login: GitLogin?
  /// The accounts that could serve, by one item each. With a login, its own is the first.
  package var accounts: [Item] = []
  /// The logins that would have served, had the host not refused them.
  package var refused: [Item] = []
}

/// The login that fits best: git's own before others, then the one whose URL has most of the
/// repository's path, then the latest. Between accounts that fit equally well it does not choose.
package struct FindGitLogin: VaultRequest, WireRequest {
  package static let name = "git.find"
  package static let policy = Policy.use

  private let request: GitLogin
  private let choice: String?

  /// - Parameter choice: The id of the item that the person has chosen among an offer's accounts.
  package init(for request: GitLogin, choice: String? = nil) {
    (self.request, self.choice) = (request, choice)
  }

  package func run(in vault: Vault) throws -> GitOffer {
    try vault.catalog.read { snapshot in
      let refusals = try snapshot.gitRefusals
      let fitting = try snapshot.gitCandidates(for: request.url).reversed().filter {
        $0.isFor(user: request.username) && (choice == nil || choice == $0.item.id)
      }
      guard let best = fitting.first else { return GitOffer() }
      var seen = Set<String>()
      let usable = fitting.filter { !refusals.contains($0) && seen.insert($0.account).inserted }
      // Refused logins count here, or a refusal would lead on to another person's account.
      let isClear = fitting.allSatisfy { $0.rank < best.rank || $0.account == best.account }
      guard isClear, let chosen = usable.first(where: { $0.account == best.account }) else {
        return GitOffer(
          accounts: usable.map(\.item), refused: fitting.filter(refusals.contains).map(\.item))
      }
      return GitOffer(
        login: GitLogin(
          url: request.url, username: chosen.item.username, password: chosen.password),
        accounts: [chosen.item] + usable.filter { $0.account != best.account }.map(\.item))
    }
  }
}
