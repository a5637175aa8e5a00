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
  /// In the printed address. Its one use yields the other two.
  var invitation: Token? = Token()
  /// A browser sends it to every port of this host, so alone it gets only the page's own code.
  var cookie = Token()
  /// The page keeps it in its origin's storage, and sends it with each call.
  var key = Token()
}

extension Credentials: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      invitation: try reader.value() as Token?, cookie: try reader.value(), key: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(invitation, cookie, key) }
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

  /// Spends the invitation, if the request has it. Returns the cookie to set, and the key.
  func redeem(_ request: HTTPRequest) -> (cookie: String, key: String)? {
    held.withLock { held in
      guard isInvited(request, by: held) else { return nil }
      held.invitation = nil
      return ("\(cookieName)=\(held.cookie.text); Path=/; HttpOnly; SameSite=Strict", held.key.text)
    }
  }

  private func isInvited(_ request: HTTPRequest, by credentials: Credentials) -> Bool {
    request.method == "GET" && request.path == "/"
      && credentials.invitation?.matches(request.query["token"] ?? []) == true
  }
}
