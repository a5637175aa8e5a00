/// The pages to which one of a login's URLs offers it. `docs/browser.md` has the rules.
package struct SiteRule: Sendable {
  private static let www = Array("www.".utf8)
  private static let wildcard = Array("*.".utf8)

  private var address: WebAddress
  private let isWholeDomain: Bool
  private let domains: Domains

  /// Nil if the URL names no site.
  package init?(_ url: String, domains: Domains) {
    guard var address = WebAddress(url) else { return nil }
    isWholeDomain = address.host.starts(with: Self.wildcard)
    guard let host = domains.ascii(Array(address.host.dropFirst(isWholeDomain ? 2 : 0))) else {
      return nil
    }
    if !address.namesScheme, Self.isLocal(host), let plain = WebAddress(url, assuming: "http"),
      plain.port != 443
    {
      address = plain
    }
    address.host = host
    self.address = address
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

  package func admits(_ page: WebAddress) -> Bool {
    var there = address
    there.host = page.host
    guard there.admits(page) else { return false }
    let (own, other) = (address.host, page.host)
    if isWholeDomain { return domains.isWithin(other, own) }
    return Self.withoutWWW(own) == Self.withoutWWW(other)
      && (domains.isWithin(own, other) || domains.isWithin(other, own))
  }

  private static func withoutWWW(_ host: [UInt8]) -> [UInt8] {
    Array(host.dropFirst(host.starts(with: www) ? www.count : 0))
  }

  /// This machine, or an address of a private network such as a router's. They seldom have https.
  private static func isLocal(_ host: [UInt8]) -> Bool {
    let parts = host.split(separator: .dot).map { UInt8(String(decoding: $0, as: UTF8.self)) }
    guard parts.count == 4, case let numbers = parts.compactMap(\.self), numbers.count == 4 else {
      return WebAddress.isLocalhost(host) || host.elementsEqual("[::1]".utf8)
    }
    switch (numbers[0], numbers[1]) {
    case (10, _), (127, _), (172, 16...31), (192, 168): return true
    default: return false
    }
  }
}
