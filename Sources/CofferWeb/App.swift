import CofferAgent
import CofferHTTP
import CofferKit
import CofferSystem

/// Every address of the app.
struct App: Site {
  let gate: Gate
  let session: Session
  let pages: Pages

  let commonHeaders = [
    "Cache-Control": "no-store",
    "Content-Security-Policy": """
    default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'
    """,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
  ]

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
        return Response(json: try upload(call(request.query), body))
      case (false, "get"):
        guard let download = Call.downloads[name] else { return Response(404) }
        var response = try download(call(request.query), request)
        // Whatever it holds, a browser that is sent to it saves it and runs nothing.
        response.headers["Content-Disposition"] = "attachment"
        response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
        return response
      default:
        return isPost ? Response(404) : try page(for: request)
      }
    } catch {
      return Response(error)
    }
  }

  private func page(for request: HTTPRequest) throws -> Response {
    if let (cookie, credentials) = gate.redeem(request) {
      var response = Pages.entrance(credentials)
      response.headers["Set-Cookie"] = cookie
      return response
    }
    // Another request may have spent the invitation since this one was screened.
    return gate.admits(request) ? try pages.page(at: request.path) : Self.refusal
  }

  private static let refusal = Response(
    403, type: "text/plain",
    .bytes(Array("This address works once. Start Coffer again to get a new one.\n".utf8)))
}

extension Response {
  init(_ status: Int = 200, json: JSON) {
    self.init(status, type: "application/json", .bytes(json.bytes))
  }

  init(_ thrown: any Error) {
    let error = CofferError(thrown)
    let status =
      switch error.kind {
      case .invalid: 400
      case .wrongPassword: 403
      case .notFound: 404
      case .conflict: 409
      case .locked: 423
      case .failed, .damaged, .cancelled: 500
      }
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
    self.init(status, json: .object(refusal + (error.shortage.map { [("shortage", $0)] } ?? [])))
  }
}
