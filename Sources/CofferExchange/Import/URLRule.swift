import CofferCredentials
import CofferModel
import CofferSystem

/// Where another program offers a login, given one of its URLs.
enum URLRule {
  /// On the URL's host, as Coffer does.
  case host
  /// On every host of the domain that the URL is in.
  case domain
  /// Only on that page, or on those whose address starts so.
  case page
  /// The URL is a regular expression, or has wildcards.
  case pattern
  case never

  /// From `match`. The account's own setting, for which null stands, is not in an export.
  init(bitwarden match: JSON) {
    let rules: [Int: URLRule] = [0: .domain, 2: .page, 3: .page, 4: .pattern, 5: .never]
    self = match.int.flatMap { rules[$0] } ?? .host
  }

  init(proton mode: JSON) {
    let rules: [Int: URLRule] = [2: .never, 3: .page, 4: .pattern, 5: .pattern, 6: .page]
    self = mode.int.flatMap { rules[$0] } ?? .host
  }

  init(onePassword mode: JSON) { self = mode.text == "never" ? .never : .host }
}

extension ImportedRecord {
  /// Adds a URL. One by which the login is not to be offered becomes a custom field.
  mutating func add(url: String?, _ rule: URLRule) {
    guard let url = url?.trimmed.nonEmpty else { return }
    switch rule {
    case .host: urls.append(url)
    case .domain: urls += [url, Self.wholeDomain(of: url) ?? ""]
    case .page:
      urls.append(url)
      add("URL matched by its path", url)
    case .pattern:
      add("URL pattern", url)
      warnings.append(
        Message(
          "Coffer matches no patterns, so one is kept in the field 'URL pattern'.",
          remedy: .addSites))
    case .never: add("URL never offered", url)
    }
  }

  /// `https://*.example.com` of `https://www.example.com/login`.
  private static func wholeDomain(of url: String) -> String? {
    guard let address = WebAddress(url), ["https", "http"].contains(address.scheme),
      let domain = (try? Domains())?.registrable(address.host)
    else { return nil }
    return "\(address.scheme)://*.\(domain[...].text)" + (address.port.map { ":\($0)" } ?? "")
  }
}
