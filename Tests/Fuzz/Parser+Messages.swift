import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization

@testable import CofferAgent
@testable import CofferBrowser

/// An agent in this process, with a paired browser. Its vault, and every path that it is given, is on
/// a simulated disk, and it has no remote.
private final class Counterpart: Sendable {
  let address: AgentAddress
  let credential: BrowserCredential
  private let agent: Agent
  private let folder: Mutex<TemporaryFolder>

  private static let shared = Mutex<(current: Counterpart?, uses: Int)>((nil, 0))

  /// It is made anew from time to time, since requests change the vault and may lock it.
  static func use(_ body: (Counterpart) throws -> Void) throws {
    try shared.withLock { state in
      if state.uses.isMultiple(of: 500) || state.current?.agent.state.timeLeft == nil {
        state.current?.agent.lock()
        state.current = try Counterpart()
      }
      state.uses += 1
      try state.current.map(body)
    }
  }

  private init() throws {
    let (temporary, (device, vault)) = (try TemporaryFolder(), try Parser.stocked())
    address = AgentAddress(folder: temporary["run"], name: "fuzz")
    folder = Mutex(temporary)
    agent = try Agent(vault, at: address, idleSeconds: 1 << 30, clock: device.clock)
    let (browser, key) = (try BrowserClient(at: address), noise(32))
    let pending = try browser.pair(browser: "fuzz", key: key)
    let person = try AgentClient(at: address, monitor: Monitor())
    for request in try person?.browserRequests() ?? [] {
      try person?.approve(browserRequest: request.id)
    }
    credential = BrowserCredential(id: try browser.outcome(of: pending) ?? "", key: key)
  }
}

extension Parser {
  static let messages = [
    Parser("agent", seeds: try agentSeeds()) { bytes in
      guard !bytes.isEmpty else { return }
      try Counterpart.use { counterpart in
        let socket = try Socket(connectingTo: counterpart.address.socket)
        try socket?.send(Frame.lockBytes[...], bytes[...])
        while let kind = try socket?.receive(limit: 1 << 26)?.first.flatMap(Answer.init) {
          if kind == .wantData { try socket?.send(bytes.dropFirst(2).prefix(64)) }
          if kind == .reply || kind == .failure { break }
        }
      }
    },
    Parser("agent-for-browsers", seeds: try browserAgentSeeds()) { bytes in
      try Counterpart.use { counterpart in
        let socket = try Socket(connectingTo: counterpart.address.browserSocket)
        for request in [
          try Identify.name.encoded + Wire.encode(Identify(credentials: [counterpart.credential])),
          bytes,
        ] {
          try socket?.send(Frame.lockBytes[...], request[...])
          _ = try socket?.receive(limit: 1 << 26)
        }
      }
    },
    Parser("browser", seeds: browserSeeds.map { Array($0.utf8) }) { bytes in
      try Counterpart.use { counterpart in
        let link = Link(browser: "fuzz")
        let host = Host(link, agentAt: counterpart.address, write: { _ in }, alert: { _ in })
        try host.receive(Inbox.framed(bytes) + bytes)
        // The same again, as if it had come sealed.
        let body = try JSON(parsing: bytes)
        let client = try BrowserClient(at: counterpart.address)
        try client.identify(by: [counterpart.credential])
        _ = try Action(rawValue: body["action"].text ?? "")?.perform(body, by: client, for: link)
      }
    },
  ]

  private static func agentSeeds() throws -> [[UInt8]] {
    let empty = try Wire.encode(EmptyTrash())
    return try sampleRequests().map { $0.name.encoded + $0.body }
      + Route.all.map { $0.name.encoded + empty }
  }

  private static func browserAgentSeeds() throws -> [[UInt8]] {
    let login = TypedLogin(url: "https://example.org", username: "ann", password: "secret")
    let calls: [any BrowserCall] = [
      GetHash(), FindLogins(url: login.url), GetSiteCode(id: "0"),
      SaveLogin(login: login, folder: "a"),
      UpdateLogin(id: "0", login: login), Pair(browser: "b", key: noise(32)), GetOutcome(id: "0"),
    ]
    return try calls.map { try type(of: $0).name.encoded + Wire.encode($0) }
  }

  private static let browserSeeds =
    Action.allCases.map {
      """
      {"action":"\($0.rawValue)","url":"https://example.org","login":"ann","password":"x","groupName":"g",\
      "origin":"https://example.org","publicKey":{"challenge":"AAAAAAAAAAAAAAAAAAAAAA","rpId":"example.org",\
      "rp":{"id":"example.org","name":"E"},"user":{"id":"AA","name":"ann"},"timeout":1000,\
      "pubKeyCredParams":[{"type":"public-key","alg":-7}],"allowCredentials":[{"id":"AA"}]}}
      """
    } + [
      #"{"action":"change-public-keys","publicKey":"\#(noise(32).base64)","nonce":"\#(noise(24).base64)"}"#
    ]
}
