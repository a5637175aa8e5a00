import CofferCrypto

/// The key URI format of Google Authenticator, with the ways in which other apps mark Steam.
extension OneTimeCode {
  /// Reads an `otpauth://` URI, a `steam://` one, or a base32 secret with the usual settings.
  package init(parsing text: String) throws {
    guard let uri = CodeURI(text) else {
      guard !text.utf8.contains(UInt8(ascii: ":")) else { throw OneTimeCodeError.notOTPAuth }
      let typed = text.filter { !$0.isWhitespace }
      guard !(6...10).contains(typed.count) || !typed.allSatisfy(\.isNumber) else {
        throw OneTimeCodeError.codeForSecret
      }
      try self.init(secret: text)
      return
    }
    switch uri.scheme {
    case "otpauth", "apple-otpauth": try self.init(uri)
    case "steam" where uri.path.isEmpty: try self.init(kind: "steam", secret: uri.host)
    case "otpauth-migration": throw OneTimeCodeError.migration
    default: throw OneTimeCodeError.notOTPAuth
    }
  }

  private init(_ uri: CodeURI) throws {
    let issuer = try uri.parameter("issuer") ?? ""
    var label = AccountLabel(issuer: issuer, name: uri.path.unescaped)
    if let colon = uri.path.firstIndex(of: UInt8(ascii: ":")),
      issuer.isEmpty || !uri.path.unescaped.utf8.starts(with: (issuer + ":").utf8)
        || uri.path[..<colon].unescaped.utf8.count > issuer.utf8.count
    {
      label = AccountLabel(
        issuer: issuer, prefix: uri.path[..<colon].unescaped,
        account: uri.path[(colon + 1)...].unescaped)
    }
    var kind = uri.host.lowercased()
    let (digits, encoder) = (try uri.parameter("digits"), try uri.parameter("encoder") ?? "")
    if kind == "totp",
      encoder.lowercased() == "steam" || (label.issuer == "Steam" && (digits ?? "5") == "5")
    {
      kind = "steam"
    }
    guard Kind(rawValue: kind) != nil, encoder.isEmpty || encoder.lowercased() == kind else {
      throw OneTimeCodeError.kind
    }
    try self.init(
      kind: kind, secret: uri.parameter("secret") ?? "", algorithm: uri.parameter("algorithm"),
      digits: digits, period: uri.parameter("period"), counter: uri.parameter("counter"),
      label: label)
  }

  /// The URI with every setting spelled out. Reading it gives this value again.
  package var uri: String {
    let prefix = label.realm.isEmpty ? label.issuer : label.realm
    let isAlone = prefix.isEmpty && !label.account.utf8.contains(UInt8(ascii: ":"))
    let name = (isAlone ? "" : prefix.escaped + ":") + label.account.escaped
    return "otpauth://\(kind.rawValue)/\(name)?secret=\(secret.text)"
      + (label.issuer.isEmpty ? "" : "&issuer=\(label.issuer.escaped)")
      + "&algorithm=\(algorithm.rawValue)&digits=\(digits)"
      + (kind == .hotp ? "&counter=\(counter)" : "&period=\(period)")
  }
}
