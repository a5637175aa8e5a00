import CofferCredentials
import CofferKit
import CofferSystem

/// Asks the person to make a passkey.
struct RegisterPasskey: BrowserCall {
  static let name = "browser.register"

  let account: PasskeyAccount
  let request: PasskeyRequest
  let folder: ItemPath?

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    let ceremony = try Ceremony(request, domains: Domains())
    try ceremony.check(account, beside: Passkeys(of: vault).passkeys(for: ceremony).map(\.passkey))
    return try exchange.ask(.register, in: ceremony, accounts: [account.name]) { vault, consent in
      try Wire.encode(
        Passkeys(of: vault).register(
          account, in: ceremony, folder: folder, keeping: consent.keeping,
          isVerified: consent.isVerified))
    }
  }
}

/// Asks the person to sign in with a passkey.
struct SignIn: BrowserCall {
  static let name = "browser.sign-in"

  let request: PasskeyRequest

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    let ceremony = try Ceremony(request, domains: Domains())
    let allowed = try Passkeys(of: vault).passkeys(for: ceremony).filter {
      ceremony.allows($0.passkey)
    }
    guard !allowed.isEmpty else { throw WebAuthnRefusal.noPasskey }
    let names = allowed.map { "\($0.passkey.userName) (\($0.path))" }
    let ids = allowed.map(\.id)
    return try exchange.ask(.signIn, in: ceremony, accounts: names) { vault, consent in
      try Wire.encode(
        Passkeys(of: vault).sign(
          ceremony, with: ids[consent.account], isVerified: consent.isVerified))
    }
  }
}
