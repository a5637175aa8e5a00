import CofferCredentials
import CofferKit

/// The logins to offer on a page.
struct FindLogins: BrowserCall {
  static let name = "browser.logins"

  let url: String

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> [SiteLogin] {
    let logins = try SiteLogins(of: vault).logins(forPage: url)
    exchange.served.formUnion(logins.map(\.id))
    return logins
  }
}

/// The one-time code of a login that this connection has been given.
struct GetSiteCode: BrowserCall {
  static let name = "browser.code"

  let id: String

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String? {
    try SiteLogins(of: vault).siteLogin(exchange.requireServed(id)).code
  }
}

/// Adds a login that was typed into a page.
struct SaveLogin: BrowserCall {
  static let name = "browser.save"

  let login: TypedLogin
  let folder: ItemPath?

  func run(in vault: Vault, on exchange: BrowserExchange) throws {
    try SiteLogins(of: vault).save(login, in: folder)
  }
}

/// Changes a login that this connection has been given.
struct UpdateLogin: BrowserCall {
  static let name = "browser.update"

  let id: String
  let login: TypedLogin

  func run(in vault: Vault, on exchange: BrowserExchange) throws {
    try SiteLogins(of: vault).update(exchange.requireServed(id), to: login)
  }
}

/// A new password. Nothing is saved.
struct GeneratePassword: BrowserCall {
  static let name = "browser.generate"

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    Generator.standard.next().text
  }
}
