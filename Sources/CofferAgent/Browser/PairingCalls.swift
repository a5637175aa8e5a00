import CofferDevice
import CofferKit
import CofferSystem

/// What browsers know the store by.
struct GetHash: BrowserCall {
  static let name = "browser.hash"
  static let needsPairing = false

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    try exchange.pairings(of: vault).hash()
  }
}

/// Makes this the connection of whichever credential is paired, and replies with its id.
struct Identify: BrowserCall {
  static let name = "browser.identify"
  static let needsPairing = false

  let credentials: [BrowserCredential]

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    try exchange.identify(by: credentials, among: exchange.pairings(of: vault).all).id
  }
}

/// Asks the person to pair the browser.
struct Pair: BrowserCall {
  static let name = "browser.pair"
  static let needsPairing = false

  let browser: String
  let key: [UInt8]

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> String {
    guard key.count == 32, (1...Pairings.nameLimit).contains(browser.utf8.count),
      browser.allSatisfy({ $0.isASCII && $0.isLetter })
    else { throw BrowserRefusal.unpaired }
    let (pairings, clock) = (try exchange.pairings(of: vault), exchange.clock)
    return try exchange.ask(.pair, browser: browser) { _, _ in
      try Wire.encode(pairings.add(browser, key: key, at: clock.now).id)
    }
  }
}

/// The answer to what was put to the person. Nil while there is none.
struct GetOutcome: BrowserCall {
  static let name = "browser.outcome"
  static let needsPairing = false

  let id: String

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> [UInt8]? {
    try exchange.outcome(of: id, exchange.pairings(of: vault))
  }
}

/// Forgets whose connection this is, and all that it has asked for.
struct Reset: BrowserCall {
  static let name = "browser.reset"
  static let needsPairing = false

  func run(in vault: Vault, on exchange: BrowserExchange) throws {
    exchange.reset()
  }
}

/// Fails unless the connection is that of a paired browser.
struct CheckPairing: BrowserCall {
  static let name = "browser.check-pairing"

  func run(in vault: Vault, on exchange: BrowserExchange) throws {
  }
}

/// Locks the vault.
struct LockAgent: BrowserCall {
  static let name = "browser.lock"

  func run(in vault: Vault, on exchange: BrowserExchange) throws {
    exchange.lock()
  }
}
