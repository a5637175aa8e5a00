import CofferCatalog
import CofferCredentials
import CofferLedger
import CofferSystem

/// What git knows of a login, or is told.
package struct GitLogin: Equatable, Sendable, BinaryCoded {
  package var url: String
  package var username: String?
  package var password: Name?

  package init(url: String, username: String?, password: Name?) {
    self.url = url
    self.username = username
    self.password = password
  }

  package init(from reader: inout ByteReader) throws {
    self.init(url: try reader.value(), username: try reader.value(), password: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(url, username, password) }
}

/// Logins for git. It may read any login for the host, but changes only those that it saved: a
/// token must never replace, nor a refusal remove, the password of the site itself.
extension Vault {
  static let gitTag = "git-credential"

  /// The login that fits best: git's own before others, and the latest of those.
  package func gitLogin(for request: GitLogin) throws -> GitLogin? {
    try read {
      try logins(for: request, in: $0).last.map {
        GitLogin(url: request.url, username: $0.item.username, password: $0.password)
      }
    }
  }

  /// Keeps a login that has worked, unless the vault has it already.
  package func approve(_ login: GitLogin) throws {
    guard let address = WebAddress(login.url), let username = login.username,
      let password = login.password
    else { return }
    try write { transaction in
      let known = try logins(for: login, in: transaction.snapshot)
      guard !known.contains(where: { $0.password == password }) else { return }
      var open: OpenRecord
      if let own = known.last, own.item.tags.contains(Self.gitTag) {
        open = try storage.open(own.entry)
      } else {
        let host = Name(address.host + (address.port.map { ":\($0)" } ?? "").utf8)
        let title = Name(username.isEmpty ? "token" : username)
        let path = transaction.snapshot.freePath(like: ItemPath(names: ["Git", host, title]))
        try transaction.snapshot.requireFree(path)
        open = try transaction.startRecord(.login, at: path)
        for change in [Change.username(username), .addURL(login.url), .addTag(Self.gitTag)] {
          try open.apply(change.action, at: path)
        }
      }
      try open.apply(.set(field: nil, value: Array(password.bytes)), at: .top)
      try transaction.save(open.finish(at: now))
    }
  }

  /// Moves a login that git saved, and the host has refused, to the trash.
  package func reject(_ login: GitLogin) throws {
    try write { transaction in
      let refused = try logins(for: login, in: transaction.snapshot).filter {
        $0.item.tags.contains(Self.gitTag)
          && (login.password == nil || login.password == $0.password)
      }
      try transaction.trash(refused.map(\.entry))
    }
  }

  /// The logins that fit, the best last.
  private func logins(for request: GitLogin, in snapshot: Snapshot) throws -> [(
    entry: Entry, item: Item, password: Name
  )] {
    guard let wanted = WebAddress(request.url) else { return [] }
    let fitting = try snapshot.entries(matching: wanted.host).compactMap {
      entry in
      let item = try snapshot.describe(entry)
      let isOwn = item.tags.contains(Self.gitTag)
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
      ($0.entry, $0.item, Name(try storage.open($0.entry).value(named: nil, at: $0.item.path)))
    }
  }
}
