import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Argument {
  fileprivate static let request = optional("ID", "The request, if there are several")
}

/// Answering for a browser's host, which has no terminal.
extension Command {
  static var browserRequests: Command {
    Command("requests", "List what browsers are waiting for") { call in
      let store = try call.store
      let address = try AgentAddress(of: store)
      let agent = try AgentClient(at: address, monitor: store.monitor)
      let requests = try agent?.browserRequests() ?? []
      let isWished = try agent == nil && address.isUnlockWished
      if call[.json] {
        return try call.output.json(.array(isWished ? [["kind": "unlock"]] : requests.map(\.json)))
      }
      if isWished { return try call.output.line("A browser asks you to unlock the vault.") }
      if requests.isEmpty { Console.say("No browser is waiting.") }
      try call.output.table(requests.map { [$0.id, $0.summary] })
    }
  }

  static var browserApprove: Command {
    let account = Option.value("account", "N", "Which of several passkeys to sign in with")
    let wait = Option.value("wait", "TIME", "How long to wait for a request; 10s by default")
    return Command(
      "approve", "Let a browser pair, or make or use a passkey",
      details: """
        It shows the request and asks, or unlocks the vault if that is the request. A site is told \
        that you were verified only if you give the password, the PIN or a finger here.
        """,
      arguments: [.request], options: [account, .deviceOnly, wait] + Option.quickUnlock
    ) { call in
      _ = try call.quickUnlock()
      let seconds = try call.seconds(wait) ?? 10
      let store = try call.store
      guard let agent = try store.agent else {
        return try call.unlockForBrowser(store)
      }
      let request = try call.request(at: agent, waiting: seconds)
      guard request.kind == .register || !call[.deviceOnly] else {
        throw call.misuse("'--device-only' is for a new passkey, and that is not what is asked.")
      }
      Console.say(request.summary)
      let index = try call.account(call[account], of: request)
      do { try Console.confirm("Allow it?", call) } catch let error as CofferError
        where error.kind == .cancelled
      {
        try agent.deny(browserRequest: request.id)
        throw CofferError(.cancelled, "Refused.")
      }
      if try call.verifies(for: request) {
        let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
        try agent.prove(call.chosenTicket(for: store, at: keyedHeaders))
      }
      let keeping: Keeping = call[.deviceOnly] ? .deviceOnly : .usual
      try agent.approve(browserRequest: request.id, account: index, keeping: keeping)
      keeping.explain()
      try call.report("Approved.", json: request.json)
    }
  }

  static var browserDeny: Command {
    Command("deny", "Refuse what a browser asks", arguments: [.request]) { call in
      let store = try call.store
      guard let agent = try store.agent else {
        throw CofferError.noBrowserRequest
      }
      let request = try call.request(at: agent, waiting: 0)
      try agent.deny(browserRequest: request.id)
      try call.report("Refused: \(request.summary)", json: request.json)
    }
  }
}

extension Call {
  fileprivate func unlockForBrowser(_ store: Store) throws {
    guard try AgentAddress(of: store).isUnlockWished else {
      try store.requireExisting()
      throw CofferError(
        .locked, "The vault is locked. Run 'coffer unlock', then try again in the browser.")
    }
    let ticket = try chosenTicket(for: store, at: store.keyedHeaders(secretKey: givenSecretKey()))
    let seconds = store.appIdleSeconds
    try AgentProcess.start(for: store, with: ticket, idleSeconds: seconds)
    try report(Human.unlocked(for: seconds), json: ["kind": "unlock"])
  }

  /// The one that is named, or else the only one: nothing is answered in another's place.
  fileprivate func request(at agent: AgentClient, waiting seconds: Int) throws -> BrowserRequest {
    var requests = try agent.browserRequests()
    if let id = self[.request]?.printable {
      guard let named = requests.first(where: { $0.id == id }) else {
        throw CofferError.requestGone
      }
      return named
    }
    let clock = SystemClock()
    let end = clock.uptime + .seconds(seconds)
    if requests.isEmpty && seconds > 0 { Console.say("Waiting for a browser to ask.") }
    while requests.isEmpty && clock.uptime < end {
      try Console.stop.check()
      pause(for: .milliseconds(100))
      requests = try agent.browserRequests()
    }
    guard requests.count < 2 else {
      let list = requests.map { "\n  \($0.id)  \($0.summary)" }.joined()
      throw CofferError(.conflict, "Several requests are waiting. Name one by its id:\(list)")
    }
    guard let only = requests.first else { throw CofferError.noBrowserRequest }
    return only
  }

  /// An index into the request's accounts.
  fileprivate func account(_ given: [UInt8]?, of request: BrowserRequest) throws -> Int {
    guard given != nil || request.accounts.count > 1 else { return 0 }
    var typed = given
    if request.accounts.count > 1 {
      for (index, name) in request.accounts.enumerated() {
        Console.say("  \(index + 1)  \(name.utf8.printable)")
      }
    }
    if typed == nil, !self[.yes] {
      typed = try Terminal.current?.ask("Which one? ", until: Console.stop)
    }
    guard let typed else {
      throw CofferError(.conflict, "Several passkeys fit. Choose one with '--account N'.")
    }
    guard let number = Int(typed.printable), number > 0, number <= max(1, request.accounts.count)
    else { throw UsageError("That is not the number of one of the accounts.") }
    return number - 1
  }

  /// Whether to check the password, the PIN or a finger: if one is given, or the site would like it
  /// and somebody is there to ask.
  fileprivate func verifies(for request: BrowserRequest) throws -> Bool {
    guard request.kind != .pair else { return false }
    if try hasPasswordSource || quickUnlock() != nil { return true }
    return Console.canAsk && request.verification != .discouraged
  }
}

extension BrowserRequest {
  fileprivate var summary: String {
    let (site, names) = (origin.utf8.printable, accounts.map(\.utf8.printable))
    return switch kind {
    case .pair: "\(browser) asks to be paired, so that it can fill and save logins."
    case .register: "\(site) asks to make a passkey for '\(names[0])', in \(browser)."
    case .signIn:
      "\(site) asks to sign in with \(names.count == 1 ? "the passkey of \(names[0])" : "one of \(names.count) passkeys"), in \(browser)."
    }
  }
}

extension CofferError {
  fileprivate static let noBrowserRequest = CofferError(
    .notFound, "No browser is waiting. Press Connect in the extension, or sign in at the site.")
}
