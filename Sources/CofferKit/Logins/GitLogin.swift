import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// What git knows of a login, or is told.
package struct GitLogin: Equatable, Sendable, Codable {
  /// Marks the logins that git has saved.
  static let tag = "git-credential"

  package var url: String
  package var username: String?
  package var password: [UInt8]?

  package init(url: String, username: String?, password: [UInt8]?) {
    self.url = url
    self.username = username
    self.password = password
  }
}

/// A login of the vault for the place that git names.
///
/// git may read any, but changes only those that it saved: a token must never replace, nor a refusal
/// remove, the password of the site itself.
struct GitCandidate {
  let entry: Entry
  let item: Item
  let password: [UInt8]
  /// Whether git saved it.
  let isOwn: Bool
  /// How many parts of the repository's path its URL has.
  let depth: Int
  /// What stands for it among the ``GitRefusals``.
  let mark: Identifier

  /// How closely it fits.
  var rank: (Int, Int) { (isOwn ? 1 : 0, depth) }

  /// Logins of one user name are one account. Without a name, each is its own.
  var account: String { item.username.map { "user \($0)" } ?? item.id }

  func isFor(user name: String?) -> Bool { name == nil || name == item.username ?? "" }
}

extension Snapshot {
  /// The logins for a URL, whoever's they are. The best is last.
  func gitCandidates(for url: String) throws -> [GitCandidate] {
    guard let wanted = WebAddress(url) else { return [] }
    let logins = tree.placed.filter { $0.type == .login && tree.isLive($0) }
    return try logins.compactMap { entry -> GitCandidate? in
      let rules = try urls(in: entry.record[Field.urls]).map { RuledURL($0.text) }
        .filter { WebAddress($0.address)?.admits(wanted) == true }
      let addresses = rules.filter { !$0.isBar }.compactMap { WebAddress($0.address) }
      guard !addresses.isEmpty, !rules.contains(where: { $0.isBar && $0.reach == .site }) else {
        return nil
      }
      let item = try describe(entry)
      let isOwn = item.tags.contains(GitLogin.tag)
      // A site's login has the path of its sign-in page, which says nothing of repositories.
      let depth = addresses.filter { wanted.path.starts(with: $0.path) }.map(\.path.count).max()
      guard !isOwn || depth != nil,
        case let open = try open(entry), let sealed = open[Field.secret("password")]
      else { return nil }
      return GitCandidate(
        entry: entry, item: item, password: try open.value(named: nil, at: item.path), isOwn: isOwn,
        depth: depth ?? 0, mark: GitRefusals.mark(of: sealed, user: item.username, at: wanted))
    }
    .sorted { a, b in
      a.rank != b.rank
        ? a.rank < b.rank : (a.item.modified, a.item.id) < (b.item.modified, b.item.id)
    }
  }
}
