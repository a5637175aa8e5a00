import CofferHTTP
import CofferKit
import CofferSystem

/// The app's own files: the folder `app`, beside this program or at the top of a checkout.
package struct Pages: Sendable {
  package static let html = "text/html; charset=utf-8"
  private static let types = [
    "html": html, "js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml", "png": "image/png", "webmanifest": "application/manifest+json",
  ]

  private let folder: FilePath

  package init() throws {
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
  package func page(at path: Substring) throws -> Response {
    let parts = path.split(separator: ".", omittingEmptySubsequences: false)
    guard parts.count == 2, let type = Self.types[String(parts[1])],
      parts[0].utf8.allSatisfy("abcdefghijklmnopqrstuvwxyz-/".utf8.contains), path.count < 100,
      let bytes = try DiskFiles().read(folder.appending(String(path)), limit: 1 << 20)
    else { return Response(404) }
    return Response(type: type, .bytes(bytes))
  }

  /// Every page at or below the paths, by its own.
  package func all(in paths: [String]) throws -> [String: Response] {
    var found: [String: Response] = [:]
    var rest = paths
    while let path = rest.popLast() {
      let place = folder.appending(path)
      if try DiskFiles().status(of: place, followingLinks: true)?.kind == .folder {
        rest += try DiskFiles().list(place).map { "\(path)/\($0.text)" }
      } else if case let page = try page(at: path[...]), page.status == 200 {
        found[path] = page
      }
    }
    return found
  }

  /// What every response has. The pages load only from their own origin, and are never stored.
  /// A film that comes in segments is given to its element by a `blob:` address.
  ///
  /// - Parameter more: Further directives of the content security policy.
  package static func headers(allowing more: String) -> [String: String] {
    [
      "Cache-Control": "no-store",
      "Content-Security-Policy": """
      default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
      media-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
      frame-ancestors 'none'; require-trusted-types-for 'script'; \(more)
      """,
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Resource-Policy": "same-origin",
      "Referrer-Policy": "same-origin",
      "X-Content-Type-Options": "nosniff",
    ]
  }
}
