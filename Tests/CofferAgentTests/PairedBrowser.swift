import CofferAgent
import CofferKit
import CofferTestSupport
import Testing

/// An agent, the person's connection to it, and a browser that they have paired.
struct PairedBrowser {
  let running: RunningAgent
  let person: AgentClient
  let browser: BrowserClient
  let credential: BrowserCredential

  init() throws {
    running = try RunningAgent()
    person = try running.connect()
    browser = try BrowserClient(at: running.address)
    let key = [UInt8](repeating: 7, count: 32)
    let pending = try browser.pair(browser: "Firefox", key: key)
    try person.approve(browserRequest: #require(person.browserRequests().first).id)
    credential = BrowserCredential(id: try #require(try browser.outcome(of: pending)), key: key)
    try browser.identify(by: [credential])
  }

  @discardableResult
  func add(_ path: ItemPath, type: ItemType = .login, _ changes: Change...) throws -> Item {
    try person.perform(
      AddItem(
        path, type: type, [.secret("pw"), .addURL("https://example.org")] + changes,
        keeping: .usual, replacing: false))
  }

  func offered(on page: String = "https://example.org") throws -> [String] {
    try browser.logins(forPage: page).map { "\($0.path)" }
  }
}
