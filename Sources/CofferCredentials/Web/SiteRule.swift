/// The pages to which one of a login's URLs offers it, or from which it keeps it. `docs/browser.md`
/// has the rules.
package struct SiteRule: Sendable {
  private static let www = Array("www.".utf8)
  private static let wildcard = Array("*.".utf8)
  /// Anyone can put up a page there, and the Public Suffix List does not say so. Bitwarden keeps it out
  /// of its rule for a domain too.
  private static let openHost = Array("script.google.com".utf8)

  private var address: WebAddress
  private let reach: RuledURL.Reach
  fileprivate let isBar: Bool
  private let isWholeDomain: Bool
  private let domains: Domains

  /// Nil if the URL names no site.
  package init?(_ text: String, domains: Domains) {
    let url = RuledURL(text)
    guard var address = WebAddress(url.address) else { return nil }
    isWholeDomain = address.host.starts(with: Self.wildcard)
    guard let host = domains.ascii(Array(address.host.dropFirst(isWholeDomain ? 2 : 0))) else {
      return nil
    }
    if !address.namesScheme, LocalHosts.contains(host),
      let plain = WebAddress(url.address, assuming: "http"), plain.port != 443
    {
      address = plain
    }
    address.host = host
    self.address = address
    (reach, isBar) = (url.reach, url.isBar)
    self.domains = domains
  }

  /// What to file the rule under. Every page that it admits has this among its ``keys(for:)``.
  package var key: [UInt8] {
    isWholeDomain ? Self.wildcard + address.host : Self.withoutWWW(address.host)
  }

  package static func keys(for page: WebAddress) -> [[UInt8]] {
    let host = page.host
    let labels = host.indices.filter { $0 == 0 || host[$0 - 1] == .dot }
    return [withoutWWW(host)] + labels.map { wildcard + host[$0...] }
  }

  fileprivate func admits(_ page: WebAddress) -> Bool {
    var there = address
    there.host = page.host
    guard !isBar, there.admits(page) else { return false }
    guard page.host != Self.openHost || address.host == page.host else { return false }
    switch reach {
    case .site: return names(page.host) || differsByWWW(from: page.host)
    case .page: return names(page.host) && page.target == address.target
    case .start: return names(page.host) && page.target.starts(with: address.target)
    }
  }

  /// A bar errs on the wide side: it holds for any scheme, for any port unless it names one, and for
  /// its page with any query.
  fileprivate func bars(_ page: WebAddress) -> Bool {
    guard isBar, names(page.host), address.port == nil || address.port == page.port else {
      return false
    }
    switch reach {
    case .site: return true
    case .page: return page.path == address.path
    case .start: return page.target.starts(with: address.target)
    }
  }

  private func names(_ host: [UInt8]) -> Bool {
    isWholeDomain ? domains.isWithin(host, address.host) : host == address.host
  }

  private func differsByWWW(from other: [UInt8]) -> Bool {
    let own = address.host
    return !isWholeDomain && Self.withoutWWW(own) == Self.withoutWWW(other)
      && (domains.isWithin(own, other) || domains.isWithin(other, own))
  }

  private static func withoutWWW(_ host: [UInt8]) -> [UInt8] {
    Array(host.dropFirst(host.starts(with: www) ? www.count : 0))
  }
}

extension [SiteRule] {
  /// Whether a login with these rules is offered on a page.
  package func admit(_ page: WebAddress) -> Bool {
    contains { $0.admits(page) } && !contains { $0.bars(page) }
  }
}
