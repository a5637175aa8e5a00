import CofferAgent
import CofferHTTP
import CofferKit
import CofferServing
import CofferSystem

/// Every address of the app.
struct App: Site {
  let gate: Gate
  let session: Session
  let pages: Pages

  let commonHeaders = Pages.headers(allowing: "trusted-types 'none'")

  var isClosed: Bool { session.isSpent }

  func screen(_ request: HTTPRequest) -> Response? {
    guard gate.admits(request) else { return Self.refusal }
    guard ["GET", "HEAD", "POST"].contains(request.method) else { return Response(405) }
    guard request.header("transfer-encoding") == nil else { return Response(411) }
    let limit =
      request.method != "POST" ? 0 : request.path.hasPrefix("/api/") ? Call.sizeLimit : .max
    guard let size = Int(request.header("content-length") ?? "0"), size <= limit else {
      var response = Response(
        CofferError(.invalid, "That is over \(Call.sizeLimit >> 20) MiB. Store it as a file."))
      response.status = 413
      return response
    }
    return nil
  }

  func answer(_ request: HTTPRequest, body: Body) -> Response {
    let parts = request.path.split(separator: "/").map(String.init)
    let isPost = request.method == "POST"
    let visit =
      request.header("coffer-visit").map { Array($0.utf8) } ?? request.query["visit"] ?? []
    func call(_ form: Form) -> Call { Call(form: form, session: session, visit: visit) }
    let (group, name) = parts.count == 2 ? (parts[0], parts[1]) : ("", "")
    do {
      if isPost { try gate.unseal(body, of: request, limit: Call.sizeLimit) }
      switch (isPost, group) {
      case (true, _) where request.path == "/hello":
        return Response(json: .string(try gate.answer(request)))
      case (true, "api"):
        if name == "watch" { return session.news.stream(of: session) }
        guard let perform = Call.calls[name] else { return Response(404) }
        return Response(
          json: try perform(call(Form(decoding: body.readAll(limit: Call.sizeLimit)))))
      case (true, "put"):
        guard let upload = Call.uploads[name] else { return Response(404) }
        return Response(json: try upload(call(request.query).underPagesLease, body))
      case (false, "get"):
        guard let download = Call.downloads[name] else { return Response(404) }
        return try download(call(request.query), request).onlyToSave
      default:
        return isPost ? Response(404) : try page(for: request)
      }
    } catch {
      return Response(error)
    }
  }

  private func page(for request: HTTPRequest) throws -> Response {
    if let (cookie, credentials) = gate.redeem(request) {
      var response = Self.entrance(credentials)
      response.headers["Set-Cookie"] = cookie
      return response
    }
    // Another request may have spent the invitation since this one was screened.
    guard gate.admits(request) else { return Self.refusal }
    return try pages.page(at: request.path == "/" ? "index.html" : request.path.dropFirst())
  }

  /// Hands the key and the secret to the browser, and moves on to an address without the invitation.
  private static func entrance(_ credentials: Credentials) -> Response {
    let page = """
      <!doctype html><title>Coffer</title><meta name="key" content="\(credentials.key.text)">\
      <meta name="secret" content="\(credentials.secret.text)">\
      <link rel="icon" href="/icon.svg"><script type="module" src="/enter.js"></script>
      """
    return Response(type: Pages.html, .bytes(Array(page.utf8)))
  }

  private static let refusal = Response(
    403, type: "text/plain",
    .bytes(Array("This address works once. Start Coffer again to get a new one.\n".utf8)))
}

extension Response {
  init(_ thrown: any Error) {
    let error = CofferError(thrown)
    let kind =
      switch error.reason {
      case _ where thrown is VisitOver: "over"
      case .proofNeeded: "proofNeeded"
      case .passwordNeeded: "passwordNeeded"
      case .unconfirmedPhrases: "unconfirmedPhrases"
      case .remoteHasMovedOn: "remoteHasMovedOn"
      case .newWordsNeeded: "newWordsNeeded"
      case .folderLocked: "folderLocked"
      case .securityKeyPINNeeded: "keyPINNeeded"
      case .notAPhrase: "notAPhrase"
      case .encodingNeeded: "encodingNeeded"
      default: error.kind.rawValue
      }
    let refusal: JSON.Members = [("kind", .string(kind)), ("message", .string(error.forApp))]
    self.init(
      error.status, json: .object(refusal + (error.shortage.map { [("shortage", $0)] } ?? [])))
  }
}
