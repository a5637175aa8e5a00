import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// The logins of a vault, for browsers. They see live logins alone: none that is hidden from them, and
/// none in a locked folder, open or not.
package struct SiteLogins {
  /// Where a browser's new logins and passkeys go unless it names a folder.
  package static let folder = "Browser"

  private let vault: Vault

  package init(of vault: Vault) { self.vault = vault }

  /// The logins to offer on a page, by path.
  package func logins(forPage url: String) throws -> [SiteLogin] {
    guard let page = WebAddress(page: url) else { return [] }
    return try vault.catalog.read { try logins(for: page, in: $0) }
  }

  /// The login with that id, as it is now.
  package func siteLogin(_ id: String) throws -> SiteLogin {
    try vault.catalog.read { try describeForSite($0.loginForBrowsers(id), in: $0) }
  }

  /// Adds a login, unless the page is offered just that one already.
  package func save(_ login: TypedLogin, in folder: ItemPath?) throws {
    guard let page = WebAddress(page: login.url), !login.password.isEmpty else {
      throw CofferError(.invalid, "A login needs a password, and a page on https or http.")
    }
    try vault.catalog.write { transaction in
      let isKnown = try logins(for: page, in: transaction.snapshot).contains {
        ByteString($0.username) == ByteString(login.username)
          && ByteString($0.password) == ByteString(login.password)
      }
      guard !isKnown else { return }
      var open = try startLogin(of: login.username, at: page, in: folder, of: &transaction)
      try open.apply(Change.secret(login.password).action, at: .top)
      try transaction.save(open.finish(at: vault.now))
    }
  }

  /// Gives a login the password that was typed, and the user name if there is one. What they
  /// replace stays in its history.
  package func update(_ id: String, to login: TypedLogin) throws {
    guard !login.password.isEmpty else {
      throw CofferError(.invalid, "The new password is empty, so the old one stays.")
    }
    try vault.catalog.write { transaction in
      var open = try transaction.snapshot.open(transaction.snapshot.loginForBrowsers(id))
      try open.apply(Change.secret(login.password).action, at: .top)
      if !login.username.isEmpty {
        try open.apply(Change.username(login.username).action, at: .top)
      }
      if open.isChanged { try transaction.save(open.finish(at: vault.now)) }
    }
  }

  /// A new login under a free title. It has the page's origin alone, since the rest of a URL can
  /// hold a token.
  func startLogin(
    of username: String, at page: WebAddress, in folder: ItemPath?,
    of transaction: inout Transaction
  ) throws -> OpenRecord {
    var folder = folder ?? ItemPath(Self.folder)
    // A browser could not find it again in a locked folder, and to refuse would lose the password.
    if !transaction.snapshot.takesBrowserItems(in: folder) { folder = .top }
    let host = page.host.text
    let own =
      username.isEmpty ? host : "\(host) (\(username.utf8.prefix(100).map(\.self).text))"
    let plain = folder.appending(Name(host))
    let path =
      transaction.snapshot.entries(at: plain).isEmpty
      ? plain : transaction.snapshot.freePath(like: folder.appending(Name(own)))
    try transaction.snapshot.requireFree(path)
    var open = try transaction.startRecord(.login, at: path)
    for change in [Change.username(username), .addURL(page.origin)] {
      try open.apply(change.action, at: path)
    }
    return open
  }

  func logins(for page: WebAddress, in snapshot: Snapshot) throws -> [SiteLogin] {
    let domains = try Domains()
    let candidates = try snapshot.consult(SiteIndex.self) {
      try $0.candidates(for: page, in: snapshot.tree)
    }
    return try candidates.compactMap(snapshot.loginForBrowsers(withID:)).filter { entry in
      let record = try entry.record
      // What git saves is a token, which no sign-in page takes.
      return record[Field.tag(Name(GitLogin.tag))] == nil
        && urls(in: record[Field.urls]).compactMap { SiteRule($0.text, domains: domains) }
          .admit(page)
    }
    .map { try describeForSite($0, in: snapshot) }.filter { !$0.password.isEmpty || $0.code != nil }
    .sorted { ("\($0.path)", $0.id) < ("\($1.path)", $1.id) }
  }

  private func describeForSite(_ entry: Entry, in snapshot: Snapshot) throws -> SiteLogin {
    let open = try vault.storage.open(entry)
    func text(_ field: Name) throws -> String {
      (try open[field].map(open.plaintext) ?? []).text
    }
    let code = try? OneTimeCode(parsing: text(Field.otp))
    return SiteLogin(
      id: entry.id.description, path: snapshot.tree.path(of: entry),
      username: try text(Field.username), password: try text(Field.secret("password")),
      code: code?.kind == .hotp ? nil : try code?.code(at: vault.now))
  }
}

extension Snapshot {
  func loginForBrowsers(withID id: Identifier) throws -> Entry? {
    guard let entry = tree.entries[id], entry.type == .login, tree.isLive(entry),
      tree.protection(of: id).lock == nil, gates(of: id).isEmpty,
      try entry.record[Field.secret(Name(BrowserHiding.field))] == nil
    else { return nil }
    return entry
  }

  func loginForBrowsers(_ id: String) throws -> Entry {
    guard let entry = try Identifier(hex: id.utf8).flatMap(loginForBrowsers(withID:)) else {
      throw CofferError(.notFound, "That login has been moved or removed. Load the page again.")
    }
    return entry
  }

  fileprivate func takesBrowserItems(in folder: ItemPath) -> Bool {
    guard (try? place(folder.appending("login"), .equivalent)) != nil else { return false }
    return folder.names.indices.allSatisfy { depth in
      folders(at: ItemPath(names: Array(folder.names[...depth]))).allSatisfy {
        tree.locks[$0] == nil
      }
    }
  }
}
