import CofferCatalog
import CofferCredentials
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

/// git may read any login for the host, but changes only those that it saved: a token must never
/// replace, nor a refusal remove, the password of the site itself.
extension Snapshot {
  /// The logins that fit, the best last.
  func logins(for request: GitLogin) throws -> [(
    entry: Entry, item: Item, password: [UInt8]
  )] {
    guard let wanted = WebAddress(request.url) else { return [] }
    let fitting = try entries(matching: wanted.host).compactMap {
      entry in
      let item = try describe(entry)
      let isOwn = item.tags.contains(GitLogin.tag)
      let addresses = item.urls.compactMap(WebAddress.init(_:)).filter { $0.admits(wanted) }
      // A site's login has the path of its sign-in page, which says nothing of repositories.
      let depth = addresses.filter { wanted.path.starts(with: $0.path) }.map(\.path.count).max()
      guard item.type == .login, item.fields.contains("password"),
        isOwn ? depth != nil : !addresses.isEmpty,
        request.username == nil || request.username == item.username ?? ""
      else { return nil as (rank: (Int, Int, Timestamp, String), entry: Entry, item: Item)? }
      return ((isOwn ? 1 : 0, depth ?? 0, item.modified, item.id), entry, item)
    }
    return try fitting.sorted { $0.rank < $1.rank }.map {
      ($0.entry, $0.item, try open($0.entry).value(named: nil, at: $0.item.path))
    }
  }
}
