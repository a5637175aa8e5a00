import CofferCredentials
import CofferKit
import CofferLedger
import CofferSystem

/// A browser's host's connection to the agent. For one thread.
///
/// Calls throw a ``BrowserRefusal``, a `WebAuthnRefusal` or a `CofferError`.
package final class BrowserClient {
  /// A request that waits for the person, and will give a `Value`.
  package struct Pending<Value: Decodable> {
    fileprivate let id: String
  }

  /// What browsers know the store by.
  package private(set) var hash = ""
  private let socket: Socket

  package init(at address: AgentAddress) throws {
    guard let socket = try Socket(toAgentAt: address.browserSocket) else {
      throw BrowserRefusal.locked
    }
    self.socket = socket
    hash = try call(GetHash())
  }

  /// Ready, between calls, once the agent has locked.
  package var end: Readiness { .toRead(socket) }

  /// The same for any thread, at any time.
  package var hangUp: AgentEnd { AgentEnd(socket: socket) }

  /// Makes this the connection of whichever credential is paired, and returns its id.
  @discardableResult
  package func identify(by credentials: [BrowserCredential]) throws -> String {
    try call(Identify(credentials: credentials))
  }

  /// Has the agent forget whose connection this is, and all that it has asked for.
  package func reset() throws { try call(Reset()) }

  package func requirePairing() throws { try call(CheckPairing()) }

  /// Asks to be paired. The outcome is the pairing's id.
  package func pair(browser: String, key: [UInt8]) throws -> Pending<String> {
    Pending(id: try call(Pair(browser: browser, key: key)))
  }

  package func register(
    _ account: PasskeyAccount, for request: PasskeyRequest, in folder: ItemPath?
  )
    throws -> Pending<Attestation>
  {
    Pending(id: try call(RegisterPasskey(account: account, request: request, folder: folder)))
  }

  package func signIn(for request: PasskeyRequest) throws -> Pending<Assertion> {
    Pending(id: try call(SignIn(request: request)))
  }

  /// Nil while the person has not answered.
  package func outcome<Value>(of pending: Pending<Value>) throws -> Value? {
    try call(GetOutcome(id: pending.id)).map { try Wire.decode(from: $0[...]) }
  }

  package func logins(forPage url: String) throws -> [SiteLogin] { try call(FindLogins(url: url)) }

  package func code(of id: String) throws -> String? { try call(GetSiteCode(id: id)) }

  package func save(_ login: TypedLogin, in folder: ItemPath?) throws {
    try call(SaveLogin(login: login, folder: folder))
  }

  package func update(_ id: String, to login: TypedLogin) throws {
    try call(UpdateLogin(id: id, login: login))
  }

  package func generatePassword() throws -> String { try call(GeneratePassword()) }

  package func lock() throws { try call(LockAgent()) }

  private func call<Asked: BrowserCall>(_ request: Asked) throws -> Asked.Reply {
    let (head, body) = (Frame.head(of: Asked.name), try Wire.encode(request))
    guard head.count + body.count <= BrowserExchange.frameLimit else {
      throw CofferError(.invalid, "That is too much for one request from a browser.")
    }
    let message: [UInt8]?
    do {
      try socket.send(head[...], body[...])
      message = try socket.receive(limit: Int(UInt32.max))
    } catch Socket.Fault.closed { message = nil }
    guard let message else { throw BrowserRefusal.locked }
    var reader = ByteReader(message[...])
    switch try reader.choice() as BrowserAnswer {
    case .refused: throw CofferError.otherVersion
    case .reply: return try Asked.decodeReply(reader.rest)
    case .failure: throw try Wire.decode(CofferError.self, from: reader.rest)
    case .refusal: throw try reader.choice() as BrowserRefusal
    case .passkeyRefusal: throw try reader.choice() as WebAuthnRefusal
    }
  }
}
