import CofferCrypto
import CofferHTTP
import CofferKit
import CofferSystem

/// The app's own files: the folder `app`, beside this program or at the top of a checkout.
struct Pages: Sendable {
  static let html = "text/html; charset=utf-8"
  private static let types = [
    "html": html, "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
  ]

  private let folder: FilePath

  init() throws {
    let beside = try CurrentProcess.sibling("app")
    // A build is at .build/TRIPLE/CONFIGURATION.
    let build = beside.parent.parent.parent
    let inCheckout = build.name.elementsEqual(".build".utf8) ? [build.parent.appending("app")] : []
    let found = try ([beside] + inCheckout).first {
      try DiskFiles().exists($0.appending("index.html"))
    }
    guard let found else {
      throw CofferError(.failed, "The app's pages are not in \(beside). Install Coffer again.")
    }
    folder = found
  }

  /// Only plain names are looked for, so no path leads out of the folder.
  func page(at path: String) throws -> Response {
    let path = path == "/" ? "index.html" : path.dropFirst()
    let parts = path.split(separator: ".", omittingEmptySubsequences: false)
    guard parts.count == 2, let type = Self.types[String(parts[1])],
      parts[0].utf8.allSatisfy("abcdefghijklmnopqrstuvwxyz-/".utf8.contains), path.count < 100,
      let bytes = try DiskFiles().read(folder.appending(String(path)), limit: 1 << 20)
    else { return Response(404) }
    return Response(type: type, .bytes(bytes))
  }

  /// Hands the key and the secret to the browser, and moves on to an address without the invitation.
  static func entrance(_ credentials: Credentials) -> Response {
    let page = """
      <!doctype html><title>Coffer</title><meta name="key" content="\(credentials.key.text)">\
      <meta name="secret" content="\(credentials.secret.text)">\
      <link rel="icon" href="/icon.svg"><script type="module" src="/enter.js"></script>
      """
    return Response(type: html, .bytes(Array(page.utf8)))
  }
}
