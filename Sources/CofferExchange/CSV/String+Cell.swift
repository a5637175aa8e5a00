import CofferCredentials
import CofferModel
import CofferSystem

/// What the text of a cell looks like.
extension String {
  /// The top-level domains by which a bare `example.com` is told from a name such as `ann.lee`.
  private static let usualEndings = Set(
    words("com org net edu gov info io dev app co eu uk de fr es it nl ru jp cn br lan local"))
  private static let numbered = Set(words("field custom customfield col column question answer"))

  /// Whether it is a web address with its scheme, or with `www.`.
  var isWebAddress: Bool {
    let start = trimmed.prefix(8).lowercased()
    return ["https://", "http://", "www."].contains(where: start.hasPrefix)
      && !trimmed.contains(" ")
  }

  /// Whether it could be the address of a site, a server or an app.
  var mayBeAddress: Bool {
    let text = trimmed
    guard !text.contains("://") else { return !text.hasPrefix("otpauth") }
    guard !text.contains(where: { $0 == "@" || $0.isWhitespace }), let address = WebAddress(text)
    else { return false }
    let labels = address.host[...].text.split(separator: ".", omittingEmptySubsequences: false)
    return labels.count > 1
      && labels.allSatisfy { !$0.isEmpty && $0.allSatisfy { $0.isWordly || "-*".contains($0) } }
  }

  /// Whether it is an address, whatever its column is called.
  var isPlainlyAddress: Bool {
    let ending = prefix { $0 != "/" && $0 != ":" }.split(separator: ".").last ?? ""
    return isWebAddress || mayBeAddress && Self.usualEndings.contains(String(ending))
  }

  var isMailAddress: Bool {
    let parts = trimmed.split(separator: "@", omittingEmptySubsequences: false)
    return parts.count == 2 && !parts[0].isEmpty && String(parts[1]).mayBeAddress
      && parts[0].allSatisfy { $0.isWordly || "._+-".contains($0) }
  }

  /// Whether it is what services give out to set up one-time codes: a URI, or base32 of a usual
  /// length in one case.
  var isCodeSecret: Bool {
    if hasPrefix("otpauth://") { return true }
    guard let secret = Base32(self), [16, 26, 32, 52, 64].contains(secret.text.count) else {
      return false
    }
    return !contains("-") && (self == uppercased() || self == lowercased())
      && contains(where: \.isLetter) && (contains(where: \.isNumber) || self == uppercased())
  }

  /// Whether it is an address or a long number, which a record has and no heading is.
  var isPlainlyValue: Bool {
    contains("://") || isMailAddress || count >= 6 && allSatisfy(\.isNumber)
  }

  /// Whether it reads as the name of a column or a field, and not as a password. A number or a sign
  /// may stand by itself, and a number may follow a known word: `Fee 2024 ($)`, `username2`.
  var isLikeName: Bool {
    guard count <= 60, contains(where: \.isLetter), spaced.count - count <= count / 4 else {
      return false
    }
    let terms = split(separator: " ").filter { $0.contains(where: \.isLetter) || $0.count > 6 }
    return terms.flatMap { $0.split { "_-./()#:,?'’&*".contains($0) } }.allSatisfy { part in
      let stem = String(part.prefix(while: \.isLetter))
      let number = part.dropFirst(stem.count)
      return number.isEmpty || String(part).isKnownLabel
        || number.count <= 2 && number.allSatisfy(\.isNumber)
          && (stem.isKnownLabel || Self.numbered.contains(stem.slug))
    }
  }

  /// Whether it is more like a password than like anything else that a table holds.
  var isLikePassword: Bool {
    !isLikeName && !isMailAddress && !isPlainlyAddress && contains(where: \.isLetter)
      && count(where: \.isWhitespace) < 3
  }

  /// Whether Coffer knows a column or a field by that name.
  var isKnownLabel: Bool {
    let slug = slug
    return ColumnRole(slug: slug) != nil || FieldKind(called: slug) != nil
      || TableRecord.knows(slug)
  }

  var meansYes: Bool {
    ["1", "true", "yes", "y", "x", "ja", "oui", "wahr", "vrai"].contains(trimmed.lowercased())
  }

  /// The fields of a cell that has one on each line, after its name and `mark`. A line with no name
  /// goes on with the value above it, and so does every line of a key in PEM.
  func labelledLines(_ mark: String) -> [(name: String, value: String)] {
    var (fields, isInKey) = ([(name: String, value: String)](), false)
    for line in lines {
      if !isInKey, let field = line.parted(by: mark), !field.value.hasPrefix("//") {
        fields.append(field)
      } else if fields.isEmpty {
        fields.append(("", line))
      } else {
        fields[fields.count - 1].value += "\n" + line
      }
      isInKey = (isInKey || line.contains("-----BEGIN")) && !line.contains("-----END")
    }
    return fields
  }
}

extension Character {
  fileprivate var isWordly: Bool { isLetter || isNumber }
}
