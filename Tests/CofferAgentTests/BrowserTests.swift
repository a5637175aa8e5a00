import CofferDevice
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferAgent

/// What the agent gives a host, whatever that asks for.
struct BrowserTests {
  let paired: PairedBrowser
  let typed = TypedLogin(url: "https://example.org/in?token=t", username: "ann", password: "new")

  var browser: BrowserClient { paired.browser }
  var person: AgentClient { paired.person }

  init() throws { paired = try PairedBrowser() }

  @Test func onlyLiveLoginsOutsideLockedFoldersAreOffered() throws {
    try paired.add("login")
    try paired.add("note", type: .note)
    try paired.add("token", .addTag("git-credential"))
    try paired.add("trashed")
    try paired.add("Private/login")
    #expect(try paired.offered() == ["Private/login", "login", "trashed"])
    _ = try person.perform(RemoveItems(["trashed"], recursively: false, purging: false))
    try person.perform(ProtectFolder("Private", with: Password("inner"), creating: false))
    #expect(try paired.offered() == ["login"])
    try person.perform(UnlockFolder("Private", with: Password("inner")))
    #expect(try paired.offered() == ["login"])
  }

  @Test func theOffersFollowEdits() throws {
    #expect(try paired.offered().isEmpty)
    try paired.add("a")
    #expect(try paired.offered() == ["a"])
    _ = try person.perform(EditItem("a", [.field("url", "*.example.net")], keeping: nil))
    #expect(try paired.offered().isEmpty && paired.offered(on: "https://b.example.net") == ["a"])
    try paired.running.device.unlock().add("b", [.secret("x"), .addURL("example.org")])
    #expect(try paired.offered() == ["b"])
  }

  @Test func codesAndUpdatesTakeOnlyIDsThatThisConnectionWasGiven() throws {
    let id = try paired.add("a", .field("otp", "JBSWY3DPEHPK3PXP")).id
    let other = try BrowserClient(at: paired.running.address)
    try other.identify(by: [paired.credential])
    _ = try paired.offered()
    #expect(throws: BrowserRefusal.notServed) { try other.code(of: id) }
    #expect(throws: BrowserRefusal.notServed) { try other.update(id, to: typed) }
    #expect(throws: BrowserRefusal.notServed) { try browser.code(of: "a") }
    #expect(
      try browser.code(of: id) == person.perform(IssueCode(of: "a", at: nil, counter: nil)).text)
    try browser.update(id, to: typed)
    #expect(try person.perform(GetValue(of: nil, in: "a")) == Array("new".utf8))
    #expect(try person.perform(GetHistory(of: "a", reveal: false)).count == 2)
    _ = try person.perform(RemoveItems(["a"], recursively: false, purging: false))
    #expect(failure { try browser.code(of: id) }?.kind == .notFound)
  }

  @Test func aLookUpUsesUpNoCounter() throws {
    try paired.add("a", .field("otp", "otpauth://hotp/a?secret=JBSWY3DPEHPK3PXP&counter=3"))
    let login = try #require(try browser.logins(forPage: "https://example.org").first)
    #expect(try login.code == nil && browser.code(of: login.id) == nil)
    #expect(try person.perform(IssueCode(of: "a", at: nil, counter: nil)).counter == 3)
  }

  @Test func savingReplacesNothingAndKeepsOnlyTheOrigin() throws {
    for password in ["1", "1", "2", "3"] {
      try browser.save(TypedLogin(url: typed.url, username: "ann", password: password), in: nil)
    }
    let titles = ["example.org", "example.org (ann)", "example.org (ann) (2)"]
    #expect(try paired.offered() == titles.map { "Browser/\($0)" })
    #expect(
      try person.perform(GetValue(of: "urls", in: "Browser/example.org"))
        == Array("https://example.org".utf8))
  }

  @Test(arguments: ["Private", "Private/inside", "item", "a//b"] as [ItemPath], [true, false])
  func aLoginThatItsFolderCannotTakeGoesToTheTop(folder: ItemPath, isOpen: Bool) throws {
    try paired.add("item", type: .note)
    try paired.add("Private/a", type: .note)
    try person.perform(ProtectFolder("Private", with: Password("inner"), creating: false))
    if isOpen { try person.perform(UnlockFolder("Private", with: Password("inner"))) }
    try browser.save(typed, in: folder)
    #expect(try paired.offered() == ["example.org"])
  }

  @Test(arguments: ["never", "wrong key", "revoked", "reset"])
  func withoutAPairingNothingIsDone(cause: String) throws {
    let id = try paired.add("a").id
    _ = try paired.offered()
    let client = cause == "never" ? try BrowserClient(at: paired.running.address) : browser
    if cause == "revoked" {
      #expect(try paired.running.device.store.pairings.revoke(paired.credential.id))
    } else if cause == "wrong key" {
      let wrong = BrowserCredential(id: paired.credential.id, key: [])
      #expect(throws: BrowserRefusal.unpaired) { try client.identify(by: [wrong]) }
    } else if cause == "reset" {
      try client.reset()
    }
    let calls: [() throws -> Any] = [
      { try client.logins(forPage: typed.url) }, { try client.code(of: id) as Any },
      { try client.save(typed, in: nil) }, { try client.update(id, to: typed) },
      client.generatePassword, client.requirePairing, client.lock,
    ]
    for call in calls { #expect(throws: BrowserRefusal.unpaired) { try call() } }
  }

  @Test func neitherABrowserNorWatchingForOneKeepsTheVaultOpen() throws {
    // The approval counts as use until just after its answer, and so before this one's.
    _ = try person.browserRequests()
    paired.running.device.clock.advance(seconds: 3599)
    try browser.save(typed, in: nil)
    #expect(try paired.offered().count == 1 && person.browserRequests().isEmpty)
    paired.running.device.clock.advance(seconds: 1)
    #expect(throws: BrowserRefusal.locked) { try paired.offered() }
    #expect(Readiness.wait(for: [browser.end], patience: .seconds(60)))
  }

  @Test func aRequestEndsWithANoItsTimeOrItsConnection() throws {
    let key = paired.credential.key
    let (denied, late) = (
      try browser.pair(browser: "A", key: key), try browser.pair(browser: "B", key: key)
    )
    let requests = try person.browserRequests()
    #expect(try requests.map(\.browser) == ["A", "B"] && browser.outcome(of: denied) == nil)
    #expect(throws: BrowserRefusal.denied) {
      try BrowserClient(at: paired.running.address).outcome(of: denied)
    }
    try person.deny(browserRequest: requests[0].id)
    paired.running.device.clock.advance(seconds: 120)
    for (request, pending) in zip(requests, [denied, late]) {
      #expect(failure { try person.approve(browserRequest: request.id) } == .requestGone)
      #expect(throws: BrowserRefusal.denied) { try browser.outcome(of: pending) }
    }
    _ = try BrowserClient(at: paired.running.address).pair(browser: "C", key: key)
    try waitUntil("it is withdrawn") { try person.browserRequests().isEmpty }
    #expect(try paired.running.device.store.pairings.all.count == 1)
  }

  @Test func requestsAndPairingsHaveLimits() throws {
    let name = String(repeating: "x", count: Pairings.nameLimit)
    func ask() throws { _ = try browser.pair(browser: name, key: paired.credential.key) }
    for _ in 0..<BrowserExchange.pendingLimit { try ask() }
    #expect(throws: BrowserRefusal.denied) { try ask() }
    let pairings = try paired.running.device.store.pairings
    for _ in 1..<Pairings.limit { _ = try pairings.add(name, key: [], at: SystemClock().now) }
    let refusal = failure { try person.approve(browserRequest: person.browserRequests()[0].id) }
    #expect(refusal?.message.remedies == [.revokeOnePairing])
    #expect(try pairings.all.count == Pairings.limit)
  }

  @Test func noRequestTrapsTheAgentOrGetsAnotherSecret() throws {
    let id = try paired.add("note", type: .note, .secret("canary")).id
    try paired.add("other", .secret("canary"), .field("url", "example.net"))
    try paired.add("own", .field("notes", "canary"))
    var random = SeededGenerator(seed: 1)
    let bodies = try [
      Wire.encode(GetHash()), Wire.encode(GetSiteCode(id: id)),
      Wire.encode(FindLogins(url: "https://example.org")),
      Wire.encode(UpdateLogin(id: id, login: typed)),
      Wire.encode(SaveLogin(login: typed, folder: "a/b")),
      Wire.encode(GetValue(of: nil, in: "note")), Wire.encode(GetDetails(of: "note", reveal: true)),
    ]
    let socket = try #require(try Socket(connectingTo: paired.running.address.browserSocket))
    func answer(_ name: String, _ body: [UInt8]) throws -> [UInt8] {
      try socket.send(Frame.head(of: name)[...], body[...])
      return try #require(try socket.receive(limit: 1 << 20))
    }
    var replies = 0
    for name in BrowserRoute.all.map(\.name) + Route.all.map(\.name) where name != LockAgent.name {
      for (round, whole) in (bodies + bodies).enumerated() {
        var body = whole
        if round >= bodies.count { body[random.number(below: body.count)] = random.bytes(1)[0] }
        _ = try answer(Identify.name, Wire.encode(Identify(credentials: [paired.credential])))
        let answer = try answer(name, body)
        if Route.byName[name] != nil { #expect(answer.first == BrowserAnswer.failure.rawValue) }
        if answer.first == BrowserAnswer.reply.rawValue { replies += 1 }
        #expect(!answer.includes(Array("canary".utf8)))
      }
    }
    #expect(try replies >= 6 && person.perform(Verify()).isSound)
  }
}
