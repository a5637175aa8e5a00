import CofferSystem

/// The parts of a URL that decide which login belongs to it.
package struct WebAddress: Equatable, Sendable {
  package let scheme: String
  /// Whether the text had its scheme.
  let namesScheme: Bool
  /// In lower case. Letters beyond ASCII are left as they are, so a look-alike never matches.
  package internal(set) var host: [UInt8]
  /// Nil for the scheme's usual one.
  package let port: Int?
  /// Its components, without the query or the fragment.
  package let path: [[UInt8]]
  /// All that follows the host and the port, as it is written. It starts with a slash.
  package let target: [UInt8]

  /// Reads a URL. One that is typed without a scheme is taken to be `https`.
  package init?(_ text: String) { self.init(text, assuming: "https") }

  /// Reads the address of a web page, as a browser gives it.
  package init?(page text: String) {
    self.init(text)
    guard namesScheme, ["https", "http"].contains(scheme), host.count <= 254,
      host.allSatisfy({ $0 < 0x7f && $0 != UInt8(ascii: "*") })
    else { return nil }
  }

  init?(_ text: String, assuming usual: String) {
    func lower(_ bytes: some Sequence<UInt8>) -> [UInt8] {
      bytes.map { (65...90).contains($0) ? $0 | 32 : $0 }
    }
    var rest = Array(text.utf8).drop { $0 == 32 }
    let letters = rest.prefix { !":/?#@\\".utf8.contains($0) }
    namesScheme = rest.dropFirst(letters.count).starts(with: "://".utf8)
    if namesScheme {
      scheme = String(decoding: lower(letters), as: UTF8.self)
      rest = rest.dropFirst(letters.count + 3)
    } else {
      scheme = usual
    }
    // Browsers end the authority at a backslash too, and what comes before an @ is not the host.
    let authority = rest.prefix { !"/?#\\".utf8.contains($0) }
    var place =
      authority.split(separator: UInt8(ascii: "@"), omittingEmptySubsequences: false).last ?? []
    place = place.prefix { $0 != 32 }
    var port: Int?
    if let colon = place.lastIndex(of: UInt8(ascii: ":")), place.last != UInt8(ascii: "]") {
      guard let number = UInt16(String(decoding: place[(colon + 1)...], as: UTF8.self)) else {
        return nil
      }
      (port, place) = (Int(number), place[..<colon])
    }
    guard !scheme.isEmpty, !place.isEmpty, !place.contains(where: { $0 < 32 }) else { return nil }
    host = lower(place)
    self.port = port == ["https": 443, "http": 80][scheme] ? nil : port
    rest = rest.dropFirst(authority.count)
    path = rest.prefix { !"?#".utf8.contains($0) }.split(separator: .slash).map { [UInt8]($0) }
    target = (rest.first == .slash ? [] : [.slash]) + rest
  }

  /// The scheme, the host and the port, as browsers write them.
  package var origin: String {
    "\(scheme)://\(String(decoding: host, as: UTF8.self))" + (port.map { ":\($0)" } ?? "")
  }

  static func isLocalhost(_ host: [UInt8]) -> Bool {
    host.split(separator: .dot).last?.elementsEqual("localhost".utf8) == true
  }

  /// Whether a login for this address may be sent to `other`: the same host and port, and the same
  /// scheme or a step up from `http` to `https`.
  package func admits(_ other: WebAddress) -> Bool {
    host == other.host && port == other.port
      && (scheme == other.scheme || (scheme, other.scheme) == ("http", "https"))
  }
}
