import CofferKit

/// What a browser's host can ask for. It has a socket of its own, which takes nothing else.
protocol BrowserCall: WireRequest {
  associatedtype Reply

  static var needsPairing: Bool { get }

  func run(in vault: Vault, on exchange: BrowserExchange) throws -> Reply
}

extension BrowserCall {
  /// A page must not keep the vault open.
  static var policy: Policy { .passive }
  static var needsPairing: Bool { true }
}

struct BrowserRoute: Sendable {
  /// Every request that the agent takes from a browser.
  static let all = [
    BrowserRoute(GetHash.self),
    BrowserRoute(Identify.self),
    BrowserRoute(Pair.self),
    BrowserRoute(GetOutcome.self),
    BrowserRoute(Reset.self),
    BrowserRoute(CheckPairing.self),
    BrowserRoute(FindLogins.self),
    BrowserRoute(GetSiteCode.self),
    BrowserRoute(SaveLogin.self),
    BrowserRoute(UpdateLogin.self),
    BrowserRoute(GeneratePassword.self),
    BrowserRoute(LockAgent.self),
    BrowserRoute(RegisterPasskey.self),
    BrowserRoute(SignIn.self),
  ]

  let name: String
  let needsPairing: Bool
  let run: @Sendable (ArraySlice<UInt8>, Vault, BrowserExchange) throws -> [UInt8]

  private init<Asked: BrowserCall>(_ type: Asked.Type) {
    (name, needsPairing) = (Asked.name, Asked.needsPairing)
    run = { try Asked.encode(Asked(body: $0).run(in: $1, on: $2)) }
  }
}

/// The first byte of the agent's one message in return.
enum BrowserAnswer: UInt8 {
  /// As ``Answer/refused``.
  case refused = 1
  case reply = 2
  case failure = 3
  case refusal = 4
  case passkeyRefusal = 5
}
