import CofferAgent
import CofferExchange
import CofferSystem

/// All that a host keeps over a lock. Nothing in it came from a vault.
struct Link {
  /// Its name.
  let browser: String
  var inbox = Inbox()
  var channel: Channel?
}

/// Stands between one browser and one agent, and translates. It decides nothing: the agent does.
final class Host {
  /// What needs the person, who may be looking at neither the app nor a terminal.
  enum Need {
    /// They have clicked in the extension. It is new unless they did so a moment ago too.
    case unlock(isNew: Bool)
    case approval
  }

  private(set) var link: Link
  /// Whether its agent has locked. It has seen that vault's secrets, and must not go on.
  private(set) var isSpent = false
  private let address: AgentAddress
  private let write: ([UInt8]) throws -> Void
  private let alert: (Need) -> Void
  private let onConnect: (BrowserClient) throws -> Void
  private var agent: BrowserClient?
  private var waiting: [(request: Channel.Request, outcome: () throws -> JSON.Members?)] = []

  init(
    _ link: Link, agentAt address: AgentAddress, write: @escaping ([UInt8]) throws -> Void,
    alert: @escaping (Need) -> Void, onConnect: @escaping (BrowserClient) throws -> Void = { _ in }
  ) {
    (self.link, self.address, self.write, self.alert) = (link, address, write, alert)
    self.onConnect = onConnect
  }

  /// Returns when there is input, or it is time to ``catchUp()``.
  func wait(for input: Readiness) {
    let patience: Duration =
      agent == nil ? .seconds(1) : waiting.isEmpty ? .seconds(3600) : .milliseconds(50)
    Readiness.wait(for: [input] + (agent.map { [$0.end] } ?? []), patience: patience)
  }

  /// Takes note of a lock, an unlock and the person's answers.
  func catchUp() throws {
    guard let agent = try? connectedAgent() else { return }
    if Readiness.wait(for: [agent.end], patience: .zero) { isSpent = true }
    waiting = try waiting.filter { request, outcome in
      try !answer(request.envelope) {
        guard !isSpent else { throw Refusal.locked }
        return try outcome().map { try seal($0, answering: request) }
      }
    }
  }

  /// Answers each message that these bytes complete, until it is spent.
  func receive(_ bytes: [UInt8]) throws {
    link.inbox.add(bytes)
    while !isSpent, let arrival = link.inbox.next() {
      guard case .message(let text) = arrival else {
        try send(Refusal.tooLarge.reply(to: .null))
        continue
      }
      let envelope = (try? JSON(parsing: text)) ?? .null
      try answer(envelope) { try reply(to: envelope) }
    }
  }

  /// Tells the extension, if it is listening yet.
  func announce(isLocked: Bool) throws {
    guard link.channel != nil else { return }
    try send(["action": isLocked ? "database-locked" : "database-unlocked"])
  }

  /// Nil if the reply has to wait for the person.
  private func reply(to envelope: JSON) throws -> JSON? {
    let name = envelope["action"].text ?? ""
    if name == "change-public-keys" {
      let (channel, reply) = try Channel.accept(envelope)
      (link.channel, waiting) = (channel, [])
      do { try agent?.reset() } catch { isSpent = true }
      return .object([("action", .string(name))] + reply)
    }
    guard let action = Action(rawValue: name) else {
      throw envelope.members.isEmpty ? Refusal.malformed : Refusal.unknownAction
    }
    guard let request = try link.channel?.open(envelope) else { throw Refusal.noKey }
    let agent: BrowserClient
    do { agent = try connectedAgent() } catch BrowserRefusal.locked {
      if envelope["triggerUnlock"].isTrue { alert(.unlock(isNew: try address.askForUnlock())) }
      throw Refusal.locked
    }
    switch try action.perform(request.body, by: agent, for: link) {
    case .now(let members):
      if action == .lock { isSpent = true }
      return try seal(members, answering: request)
    case .later(let outcome):
      if waiting.isEmpty { alert(.approval) }
      waiting.append((request, outcome))
      return nil
    }
  }

  /// It connects once. The next agent may hold another vault, and gets another host.
  private func connectedAgent() throws -> BrowserClient {
    if let agent { return agent }
    let new = try BrowserClient(at: address)
    try onConnect(new)
    agent = new
    try announce(isLocked: false)
    try address.forgetUnlockWish()
    return new
  }

  private func seal(_ members: JSON.Members, answering request: Channel.Request) throws -> JSON {
    guard let agent, let channel = link.channel else { throw Refusal.noKey }
    return channel.seal(members + [("hash", .string(agent.hash))], answering: request)
  }

  /// Sends the reply or the refusal, and returns whether there was one.
  @discardableResult
  private func answer(_ envelope: JSON, by reply: () throws -> JSON?) throws -> Bool {
    let message: JSON?
    do { message = try reply() } catch {
      if error as? BrowserRefusal == .locked { isSpent = true }
      message = Refusal(error).reply(to: envelope)
    }
    try message.map(send)
    return message != nil
  }

  private func send(_ message: JSON) throws {
    let bytes = message.bytes
    guard bytes.count > Inbox.limit else { return try write(Inbox.framed(bytes)) }
    try send(Refusal.tooLarge.reply(to: message))
  }
}

extension Link: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      browser: try reader.value(), inbox: try reader.value(),
      channel: try reader.value() as Channel?)
  }

  func write(to writer: inout ByteWriter) { writer.values(browser, inbox, channel) }
}
