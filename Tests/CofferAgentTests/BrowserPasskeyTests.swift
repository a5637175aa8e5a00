import CofferAgent
import CofferCredentials
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

struct BrowserPasskeyTests {
  let paired: PairedBrowser
  let account = PasskeyAccount(
    handle: [1], name: "ann", displayName: "", siteName: "", algorithms: [])

  var browser: BrowserClient { paired.browser }
  var person: AgentClient { paired.person }

  init() throws { paired = try PairedBrowser() }

  @Test func aProofVerifiesForAMinuteAndOnlyOnItsOwnConnection() throws {
    try register()
    func isVerified(by person: AgentClient) throws -> Bool {
      let pending = try browser.signIn(for: request())
      try approve(as: person)
      return try #require(try browser.outcome(of: pending)).authenticatorData[32] & 4 != 0
    }
    try person.prove(paired.running.ticket())
    #expect(try isVerified(by: person) && !isVerified(by: paired.running.connect()))
    paired.running.device.clock.advance(seconds: 60)
    #expect(try !isVerified(by: person))
    _ = try browser.signIn(for: request(.required))
    #expect(failure { try approve(as: person) } == .verificationNeeded)
  }

  @Test func nothingIsMadeWithoutAYes() throws {
    let pending = try browser.register(account, for: request(), in: nil)
    #expect(try browser.outcome(of: pending) == nil)
    try person.deny(browserRequest: person.browserRequests()[0].id)
    #expect(throws: BrowserRefusal.denied) { try browser.outcome(of: pending) }
    #expect(try person.perform(ListItems(in: .top, recursively: true)).isEmpty)
  }

  @Test(arguments: ["removed", "revoked"])
  func whatHappensWhileTheRequestWaitsCounts(change: String) throws {
    try register()
    let pending = try browser.signIn(for: request())
    if change == "removed" {
      _ = try person.perform(RemoveItems(["Browser"], recursively: true, purging: false))
      #expect(failure { try approve(as: person) }?.kind == .notFound)
    } else {
      try paired.running.device.store.pairings.revokeAll()
      try approve(as: person)
    }
    #expect(throws: change == "removed" ? BrowserRefusal.denied : .unpaired) {
      try browser.outcome(of: pending)
    }
  }

  @Test func aFormerPasskeyStaysInTheHistory() throws {
    try register()
    let first = try person.perform(GetValue(of: "passkey", in: "Browser/example.org"))
    try register()
    #expect(try person.perform(GetValue(of: "passkey", in: "Browser/example.org")) != first)
    _ = try person.perform(RestoreRevision(1, of: "Browser/example.org"))
    #expect(try person.perform(GetValue(of: "passkey", in: "Browser/example.org")) == first)
  }

  private func request(_ verification: PasskeyRequest.Verification = .preferred) -> PasskeyRequest {
    PasskeyRequest(
      origin: "https://example.org", relyingParty: nil, challenge: [1], credentials: [],
      verification: verification)
  }

  private func register() throws {
    let pending = try browser.register(account, for: request(), in: nil)
    try approve(as: person)
    _ = try #require(try browser.outcome(of: pending))
  }

  private func approve(as person: AgentClient) throws {
    try person.approve(browserRequest: person.browserRequests()[0].id)
  }
}
