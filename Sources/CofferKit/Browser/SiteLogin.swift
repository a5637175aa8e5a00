/// All that a browser is told of a login.
package struct SiteLogin: Equatable, Codable, Sendable {
  package let id: String
  package let path: ItemPath
  package let username: String
  package let password: String
  /// Its one-time code of the moment, if it has one that follows the time.
  package let code: String?
}

/// A login that was typed into a page.
package struct TypedLogin: Codable, Sendable {
  package let url: String
  package let username: String
  package let password: String

  package init(url: String, username: String, password: String) {
    self.url = url
    self.username = username
    self.password = password
  }
}
