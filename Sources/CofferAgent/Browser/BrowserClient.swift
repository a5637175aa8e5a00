import CofferCredentials
import CofferKit
import CofferSystem

/// A browser's host's connection to the agent. For one thread.
///
/// Calls throw a ``BrowserRefusal``, a `WebAuthnRefusal` or a `CofferError`.
package final class BrowserClient {
  /// A request that waits for the person, and will give a `Value`.
  package struct Pending<Value: BinaryCoded> {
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
    hash = try call(.hash)
  }

  /// Ready, between calls, once the agent has locked.
  package var end: Readiness { .toRead(socket) }

  /// Makes this the connection of whichever credential is paired, and returns its id.
  @discardableResult
  package func identify(by credentials: [BrowserCredential]) throws -> String {
    try call(.identify, credentials)
  }

  /// Has the agent forget whose connection this is, and all that it has asked for.
  package func reset() throws { _ = try call(.reset) as Bool }

  package func requirePairing() throws { _ = try call(.pairing) as Bool }

  /// Asks to be paired. The outcome is the pairing's id.
  package func pair(browser: String, key: [UInt8]) throws -> Pending<String> {
    Pending(id: try call(.pair, BrowserCredential(id: browser, key: key)))
  }

  package func register(
    _ account: PasskeyAccount, for request: PasskeyRequest, in folder: ItemPath?
  )
    throws -> Pending<Attestation>
  {
    Pending(id: try call(.register, account, request, folder))
  }

  package func signIn(for request: PasskeyRequest) throws -> Pending<Assertion> {
    Pending(id: try call(.signIn, request))
  }

  /// Nil while the person has not answered.
  package func outcome<Value>(of pending: Pending<Value>) throws -> Value? {
    try (call(.outcome, pending.id) as Name?).map { try Value(decoding: $0.bytes) }
  }

  package func logins(forPage url: String) throws -> [SiteLogin] { try call(.logins, url) }

  package func code(of id: String) throws -> String? { try call(.code, id) }

  package func save(_ login: TypedLogin, in folder: ItemPath?) throws {
    _ = try call(.save, login, folder) as Bool
  }

  package func update(_ id: String, to login: TypedLogin) throws {
    _ = try call(.update, id, login) as Bool
  }

  package func generatePassword() throws -> String { try call(.generate) }

  package func lock() throws { _ = try call(.lock) as Bool }

  private func call<each Argument: BinaryCoded, Reply: BinaryCoded>(
    _ operation: BrowserOperation, _ arguments: repeat each Argument
  ) throws -> Reply {
    var writer = ByteWriter()
    writer.values(repeat each arguments)
    guard writer.bytes.count + 2 <= BrowserOperation.requestLimit else {
      throw CofferError(.invalid, "That is too much for one request from a browser.")
    }
    let message: [UInt8]?
    do {
      try socket.send([BrowserOperation.version, operation.rawValue], writer.bytes[...])
      message = try socket.receive(limit: Int(UInt32.max))
    } catch Socket.Fault.closed { message = nil }
    guard let message else { throw BrowserRefusal.locked }
    var reader = ByteReader(message[...])
    switch try reader.choice() as BrowserAnswer {
    case .reply: return try Reply(decoding: reader.rest)
    case .failure: throw try CofferError(decoding: reader.rest)
    case .refusal: throw try reader.choice() as BrowserRefusal
    case .passkeyRefusal: throw try reader.choice() as WebAuthnRefusal
    }
  }
}
