import CofferCrypto
import CofferHTTP
import CofferKit
import CofferSystem
import Synchronization

/// 256 random bits, as text.
struct Token: Sendable, BinaryCoded {
  let text: String

  init() { text = Random.bytes(32).hex }

  /// It compares hashes, so the time taken says nothing of the token.
  func matches(_ given: some Collection<UInt8>) -> Bool {
    sha256(Array(given)) == sha256(Array(text.utf8))
  }

  init(from reader: inout ByteReader) throws { text = try reader.value() }
  func write(to writer: inout ByteWriter) { writer.value(text) }
}

struct Credentials: Sendable {
  /// In the printed address. Its one use yields the others.
  var invitation: Token? = Token()
  /// A browser sends it to every port of this host, so alone it gets only the page's own code.
  var cookie = Token()
  /// The page keeps it in its origin's storage, and sends it with each call.
  var key = Token()
  /// The page keeps it there too, and never sends it.
  var secret = PageSecret()
}

extension Credentials: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      invitation: try reader.value() as Token?, cookie: try reader.value(), key: try reader.value(),
      secret: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(invitation, cookie, key, secret) }
}

/// Decides who gets in.
final class Gate: Sendable {
  private let host: String
  private let cookieName: String
  private let held: Mutex<Credentials>

  init(port: Int, _ credentials: Credentials) {
    host = "127.0.0.1:\(port)"
    cookieName = "coffer-\(port)"
    held = Mutex(credentials)
  }

  var credentials: Credentials { held.withLock { $0 } }

  var address: String { "http://\(host)/?token=\(credentials.invitation?.text ?? "")" }

  func admits(_ request: HTTPRequest) -> Bool {
    guard request.header("host") == host,
      [nil, "http://\(host)"].contains(request.header("origin"))
    else { return false }
    let credentials = credentials
    if isInvited(request, by: credentials) { return true }
    // A page on another port is the same site, but not the same origin.
    guard [nil, "none", "same-origin"].contains(request.header("sec-fetch-site")),
      request.cookies.all(cookieName).contains(where: credentials.cookie.matches)
    else { return false }
    return request.method != "POST"
      || credentials.key.matches((request.header("coffer-key") ?? "").utf8)
  }

  /// Spends the invitation, if the request has it. Returns the cookie to set, and what the page keeps.
  func redeem(_ request: HTTPRequest) -> (cookie: String, credentials: Credentials)? {
    held.withLock { held in
      guard isInvited(request, by: held) else { return nil }
      held.invitation = nil
      return ("\(cookieName)=\(held.cookie.text); Path=/; HttpOnly; SameSite=Strict", held)
    }
  }

  /// Shows a page that this is the server which let it in.
  func answer(_ request: HTTPRequest) throws -> String {
    credentials.secret.answer(to: try Self.nonce("coffer-challenge", of: request)).hex
  }

  /// Opens the start of a request's body, if the page has sealed it.
  func unseal(_ body: Body, of request: HTTPRequest, limit: Int) throws {
    guard let given = request.header("coffer-sealed") else { return }
    guard let size = Int(given), (0...limit).contains(size) else { throw Self.garbled }
    let (salt, secret) = (try Self.nonce("coffer-salt", of: request), credentials.secret)
    try body.replaceNext(size) {
      do { return try secret.open($0, salt: salt, path: request.path) } catch { throw Self.garbled }
    }
  }

  private static let garbled = CofferError(
    .invalid, "The request is not sealed as it should be. Start Coffer again.")

  private static func nonce(_ header: String, of request: HTTPRequest) throws -> [UInt8] {
    guard let bytes = [UInt8](hex: Array((request.header(header) ?? "").utf8)), bytes.count == 32
    else { throw garbled }
    return bytes
  }

  private func isInvited(_ request: HTTPRequest, by credentials: Credentials) -> Bool {
    request.method == "GET" && request.path == "/"
      && credentials.invitation?.matches(request.query["token"] ?? []) == true
  }
}
