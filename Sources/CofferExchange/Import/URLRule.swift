import CofferCredentials
import CofferModel
import CofferSystem

/// Where another program offers a login, given one of its URLs.
enum URLRule {
  /// On the URL's host, as Coffer does. It also stands for a URL whose export states no rule.
  case host
  /// On every host of the domain that the URL is in.
  case domain
  /// Only on that page.
  case page
  /// Only on that page, with any query.
  case path
  /// On the pages whose address starts so.
  case start
  /// A star in the URL stands for anything.
  case wildcards
  case regularExpression
  /// Not by this URL, though by another of the login's.
  case never
  /// Not on that page, whatever the login's other URLs say.
  case barredPage

  /// The custom fields for URLs by which a login is not offered.
  static let (neverField, patternField) = ("Website not filled in", "Website pattern")

  /// By the number in `match`.
  static let bitwarden: [URLRule] = [.domain, .host, .start, .page, .regularExpression, .never]
  /// By the number in `mode`.
  private static let proton: [URLRule] = [
    .domain, .host, .barredPage, .start, .wildcards, .regularExpression, .path,
  ]

  /// Null stands for the account's setting. That is not in an export, and is the domain unless changed.
  init(bitwarden match: JSON) { self = match.isNull ? .domain : Self(match, among: Self.bitwarden) }

  init(proton mode: JSON) { self.init(mode, among: Self.proton) }

  init(onePassword mode: JSON) {
    self = ["default": .domain, "never": .never][mode.text ?? ""] ?? .host
  }

  private init(_ number: JSON, among rules: [URLRule]) {
    self = number.int.flatMap { rules.indices.contains($0) ? rules[$0] : nil } ?? .host
  }

  /// `https://*.example.com` of `https://www.example.com/login`.
  static func wholeDomain(of url: String) -> String? {
    guard let address = WebAddress(site: url),
      let domain = (try? Domains())?.registrable(address.host)
    else { return nil }
    return "\(address.scheme)://*.\(domain[...].text)" + (address.port.map { ":\($0)" } ?? "")
  }
}

extension ImportedRecord {
  /// Adds a URL with the marks that give it its rule. One by which the login is not to be offered
  /// becomes a custom field.
  mutating func add(url: String?, _ rule: URLRule) {
    guard let url = url?.trimmed.nonEmpty else { return }
    // An app's address has no pages.
    func marked(_ reach: RuledURL.Reach, isBar: Bool = false) -> String {
      WebAddress(site: url) == nil && !isBar
        ? url : RuledURL(address: url, reach: reach, isBar: isBar).text
    }
    switch rule {
    case .host: urls.append(url)
    case .domain: urls += [url, URLRule.wholeDomain(of: url) ?? ""]
    case .page: urls.append(marked(.page))
    case .path: urls += [marked(.page), url.contains("?") ? "" : url + "?*"]
    case .start where WebAddress(url)?.host.last == UInt8(ascii: "."): keep(pattern: url)
    case .start: urls.append(marked(.start))
    case .wildcards: add(wildcards: url)
    case .regularExpression: keep(pattern: url)
    // That is how an export of Coffer's writes a bar.
    case .never where RuledURL(url).isBar: urls.append(url)
    case .never: add(URLRule.neverField, url, kind: .url)
    case .barredPage: urls.append(marked(.page, isBar: true))
    }
  }

  /// For a login that its program never shows in a browser.
  mutating func offerNowhere() {
    let all = urls.withoutRepeats
    urls = []
    for url in all { add(url: url, .never) }
  }

  /// Coffer has a star for the hosts under a domain, and one for the end of an address.
  private mutating func add(wildcards text: String) {
    let url = RuledURL(text)
    guard text.contains("*"), url.reach != .page else { return urls.append(text) }
    guard let address = WebAddress(url.address),
      !(address.host.trimmingPrefix("*.".utf8) + address.target).contains(UInt8(ascii: "*"))
    else { return keep(pattern: text) }
    let namesPage = url.isPlain && !address.path.isEmpty
    urls.append(namesPage ? RuledURL(address: text, reach: .page).text : text)
  }

  private mutating func keep(pattern: String) {
    add(URLRule.patternField, pattern, kind: .text)
    warnings.append(
      Message(
        """
        One of its websites is a pattern that Coffer cannot match, so that rule was dropped and the \
        login is not offered by it. The pattern is kept in the field '\(URLRule.patternField)'.
        """, remedy: .addSites))
  }
}

extension BrowserHiding {
  /// Whether that is what an export calls the field, whatever its value.
  static func isField(named name: String) -> Bool {
    name == field || name == field + ImportedRecord.base64Suffix
  }
}

extension WebAddress {
  /// Nil unless it is on `https` or `http`.
  init?(site url: String) {
    self.init(url)
    guard ["https", "http"].contains(scheme) else { return nil }
  }
}
