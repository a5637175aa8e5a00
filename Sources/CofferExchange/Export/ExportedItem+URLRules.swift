import CofferCredentials
import CofferModel
import CofferSystem

/// An item's rules for where it is offered, in other programs' terms.
extension ExportedItem {
  /// Its URLs with Bitwarden's `match` for each, and then those that an import had put in fields.
  mutating func takeBitwardenURLs() -> [(url: String, match: JSON)] {
    // They keep their marks, so that they have their rules again when they come back.
    guard !isHiddenFromBrowsers else { return item.urls.map { ($0, URLRule.never.bitwardenMatch) } }
    var ruled: [(url: String, rule: URLRule)] = []
    for text in item.urls {
      if let last = ruled.last, last.rule == .host, URLRule.wholeDomain(of: last.url) == text {
        ruled[ruled.count - 1].rule = .domain
      } else {
        ruled.append(Self.bitwardenRule(of: text))
      }
    }
    for number in 1... {
      let name = URLRule.neverField + (number == 1 ? "" : " \(number)")
      guard let url = take(name) else { break }
      ruled.append((url, .never))
    }
    return ruled.map { url, rule in
      // An app's address has no host to keep to.
      let isApp = rule == .host && WebAddress(site: url) == nil
      return (url, isApp ? .null : rule.bitwardenMatch)
    }
  }

  private static func bitwardenRule(of text: String) -> (url: String, rule: URLRule) {
    let url = RuledURL(text)
    // Bitwarden has no bars. It keeps its mark, so that it is one again when it comes back.
    guard !url.isBar else { return (text, .never) }
    switch url.reach {
    case .page: return (url.address, .page)
    case .start: return (url.address, .start)
    case .site:
      guard let address = WebAddress(site: text), URLRule.wholeDomain(of: text) == address.origin,
        let (scheme, domain) = text.parted(by: "*.")
      else { return (text, .host) }
      return (scheme + domain, .domain)
    }
  }

  /// Its URLs for KeePass: the entry's own, and then the additional ones. KeePassXC reads marks only
  /// in those, so the first may be empty.
  var keePassURLs: [String] {
    item.urls.first.map { RuledURL($0).isPlain } == false ? [""] + item.urls : item.urls
  }

  var isHiddenFromBrowsers: Bool { fields.contains { BrowserHiding.isField(named: $0.name) } }

  /// What KeePassXC keeps under ``KeePassBrowserRules/sitesKey``, if the item is barred from a host.
  var keePassDeniedSites: String? {
    let hosts = item.urls.map(RuledURL.init).filter { $0.isBar && $0.reach == .site }
      .compactMap { WebAddress($0.address)?.host[...].text }
    guard !hosts.isEmpty else { return nil }
    return (["Allow": [], "Deny": JSON(strings: hosts), "Realm": ""] as JSON).bytes[...].text
  }
}

extension URLRule {
  fileprivate var bitwardenMatch: JSON {
    Self.bitwarden.firstIndex(of: self).map(JSON.int) ?? .null
  }
}

extension Exporter {
  /// For a format that cannot hide a login: the URLs by which its programs may offer the item, and
  /// those that have to go where they do not look.
  ///
  /// - Parameter place: Where that is.
  func urls(of item: ExportedItem, withheldIn place: String) -> (
    offered: [String], withheld: [String]
  ) {
    let urls = item.item.urls
    tellIfBarred(item)
    guard item.isHiddenFromBrowsers, !urls.isEmpty else { return (urls, []) }
    move(
      "The URLs of logins that are hidden from browsers are in \(place), so that no program offers them",
      of: item)
    return ([], urls)
  }

  /// For a format whose programs cannot bar a login from a part of what its other URLs reach.
  ///
  /// - Parameter keepingSites: Whether they can bar it from a whole site.
  func tellIfBarred(_ item: ExportedItem, keepingSites: Bool = false) {
    let urls = item.item.urls.map(RuledURL.init).filter {
      !(keepingSites && $0.isBar && $0.reach == .site)
    }
    guard !item.isHiddenFromBrowsers, urls.contains(where: \.isBar), !urls.allSatisfy(\.isBar)
    else { return }
    omit(
      "that a login is barred from a site or a page, so the other program may offer it there",
      of: item)
  }

  /// For a format whose programs offer every passkey.
  func tellIfHidden(passkeyOf item: ExportedItem) {
    guard item.isHiddenFromBrowsers else { return }
    omit("that a passkey is hidden from browsers, so the other program will offer it", of: item)
  }
}
