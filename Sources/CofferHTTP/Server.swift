internal import CMicroHTTPD
import CofferSystem
import Dispatch
import Glibc
import Synchronization

/// What a ``Server`` serves. It is called on many threads at once.
package protocol Site: Sendable {
  /// Added to every response that does not set them itself.
  var commonHeaders: [String: String] { get }

  /// From then on a request only closes its connection, and a browser sends it again on a new one.
  var isClosed: Bool { get }

  /// Looks at a request before any of its body is read. A response refuses it.
  func screen(_ request: HTTPRequest) -> Response?

  func answer(_ request: HTTPRequest, body: Body) -> Response
}

/// HTTP/1.1 on the connections that it is given, each on a thread of its own, so that a slow one
/// holds up no other. It runs until the process ends.
package final class Server: @unchecked Sendable {
  package struct NotStarted: Error, CustomStringConvertible {
    package var description: String {
      "Cannot start a web server. Close some programs, then try again."
    }
  }

  private static let connectionLimit: UInt32 = 256
  private static let connectionMemory = 256 << 10
  private static let idleSeconds: UInt32 = 120

  private let site: any Site
  private let unanswered = Atomic(0)
  /// Set once, before any other thread has this object, which is why it is `Sendable`.
  private var daemon: OpaquePointer?

  package init(_ site: any Site) throws {
    self.site = site
    daemon = coffer_start_http(
      { server, connection, path, method, _, data, size, slot in
        guard let server, let connection, let path, let method, let size, let slot else {
          return .NO
        }
        let upload = UnsafeRawBufferPointer(start: data, count: size.pointee)
        size.pointee = 0
        if let known = slot.pointee {
          let exchange = Unmanaged<Exchange>.fromOpaque(known).takeUnretainedValue()
          return exchange.proceed(with: upload, on: connection)
        }
        let request = HTTPRequest(String(cString: method), String(cString: path), on: connection)
        return Unmanaged<Server>.fromOpaque(server).takeUnretainedValue()
          .begin(request, on: connection, keepingIn: slot)
      },
      { _, _, slot, _ in
        guard let known = slot?.pointee else { return }
        slot?.pointee = nil
        Unmanaged<Exchange>.fromOpaque(known).takeRetainedValue().finish()
      },
      Unmanaged.passRetained(self).toOpaque(), Self.connectionLimit, Self.connectionMemory,
      Self.idleSeconds)
    guard daemon != nil else { throw NotStarted() }
  }

  /// Takes over a connection's descriptor. One too many is closed.
  package func serve(_ connection: Int32) {
    var unused = sockaddr()
    unused.sa_family = sa_family_t(AF_INET)
    MHD_add_connection(daemon, connection, &unused, socklen_t(MemoryLayout<sockaddr>.size))
  }

  /// Whether an answer is still being worked out or sent. Streams do not count.
  package var isBusy: Bool { unanswered.load(ordering: .acquiring) > 0 }

  private func begin(
    _ request: HTTPRequest, on connection: OpaquePointer,
    keepingIn slot: UnsafeMutablePointer<UnsafeMutableRawPointer?>
  ) -> MHD_Result {
    guard !site.isClosed else { return .NO }
    if let refusal = site.screen(request) { return send(refusal, on: connection) }
    slot.pointee = Unmanaged.passRetained(Exchange(request, of: self)).toOpaque()
    return .YES
  }

  private func send(_ response: Response, on connection: OpaquePointer) -> MHD_Result {
    guard let made = response.content.make() else { return .NO }
    defer { MHD_destroy_response(made) }
    for (name, value) in site.commonHeaders.merging(response.headers, uniquingKeysWith: { $1 }) {
      guard MHD_add_response_header(made, name, value) == .YES else { return .NO }
    }
    return MHD_queue_response(connection, UInt32(response.status), made)
  }

  /// One request that has passed the screen. It belongs to its connection's thread.
  private final class Exchange {
    private let server: Server
    private let body = Body()
    private let answer: () -> Response?
    private var isCounted = true

    init(_ request: HTTPRequest, of server: Server) {
      self.server = server
      server.unanswered.add(1, ordering: .releasing)
      let (body, site) = (body, server.site)
      guard request.method == "POST" else {
        body.stopReading()
        answer = { site.answer(request, body: body) }
        return
      }
      let pending = Pending()
      answer = pending.wait
      inBackground {
        pending.fulfil(site.answer(request, body: body))
        body.stopReading()
      }
    }

    func proceed(with upload: UnsafeRawBufferPointer, on connection: OpaquePointer) -> MHD_Result {
      guard upload.isEmpty else {
        body.push(Array(upload))
        return .YES
      }
      body.end(isWhole: true)
      guard let response = answer() else { return .NO }
      if case .stream = response.content { uncount() }
      return server.send(response, on: connection)
    }

    func finish() {
      body.end(isWhole: false)
      uncount()
    }

    private func uncount() {
      if isCounted { server.unanswered.subtract(1, ordering: .releasing) }
      isCounted = false
    }
  }
}

/// A response that another thread is working out.
private final class Pending: Sendable {
  private let response = Mutex<Response?>(nil)
  private let done = DispatchGroup()

  init() { done.enter() }

  func fulfil(_ made: Response) {
    response.withLock { $0 = made }
    done.leave()
  }

  func wait() -> Response? {
    done.wait()
    return response.withLock { $0.take() }
  }
}
