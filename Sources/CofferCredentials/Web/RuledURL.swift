/// One of a login's URLs, parted into its address and the marks that say how far it reaches.
///
/// The quotes and the star are spelled as KeePassXC spells them.
package struct RuledURL: Equatable, Sendable {
  package enum Reach: Sendable {
    /// `https://example.com/login`: every page of the site.
    case site
    /// `"https://example.com/login"`: that page alone.
    case page
    /// `https://example.com/app*`: the pages whose address starts so.
    case start
  }

  /// Without the marks.
  package let address: String
  package let reach: Reach
  /// `!example.com`: the login is not offered there, whatever its other URLs say.
  package let isBar: Bool

  package init(address: String, reach: Reach, isBar: Bool = false) {
    self.address = address
    self.reach = reach
    self.isBar = isBar
  }

  package init(_ text: String) {
    isBar = text.hasPrefix("!")
    let rest = text.dropFirst(isBar ? 1 : 0)
    if rest.hasPrefix("\""), rest.dropFirst().hasSuffix("\"") {
      (address, reach) = (String(rest.dropFirst().dropLast()), .page)
    } else if Self.endsInStar(String(rest)) {
      (address, reach) = (String(rest.dropLast()), .start)
    } else {
      (address, reach) = (String(rest), .site)
    }
  }

  /// With the marks.
  package var text: String {
    let bar = isBar ? "!" : ""
    switch reach {
    case .site: return bar + address
    case .page: return "\(bar)\"\(address)\""
    case .start:
      // Straight after the host, the star would be a part of it.
      return bar + address + (Self.endsInStar(address + "*") ? "*" : "/*")
    }
  }

  /// Whether it has no marks.
  package var isPlain: Bool { reach == .site && !isBar }

  private static func endsInStar(_ url: String) -> Bool {
    url.hasSuffix("*") && WebAddress(url)?.target.last == UInt8(ascii: "*")
  }
}
