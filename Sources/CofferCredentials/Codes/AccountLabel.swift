/// Whose account a one-time code belongs to. Any part may be empty.
package struct AccountLabel: Hashable, Sendable {
  package var issuer: String
  package var account: String
  /// What stood before the account's name, if that was not the issuer: an employer, say.
  package private(set) var realm = ""

  package init(issuer: String = "", account: String = "") {
    self.issuer = issuer.trimmed
    self.account = account.trimmed
  }

  /// Takes apart a name such as `Acme:ann`, in which the issuer may hold a colon too.
  package init(issuer: String, name: String) {
    let own = (issuer.trimmed + ":").utf8
    let colon =
      name.utf8.starts(with: own)
      ? own.count - 1 : Array(name.utf8).firstIndex(of: UInt8(ascii: ":"))
    self.init(
      issuer: issuer, prefix: String(decoding: name.utf8.prefix(colon ?? 0), as: UTF8.self),
      account: String(decoding: name.utf8.dropFirst((colon ?? -1) + 1), as: UTF8.self))
  }

  init(issuer: String, prefix: String, account: String) {
    self.init(issuer: issuer.trimmed.isEmpty ? prefix : issuer, account: account)
    if prefix.trimmed != self.issuer { realm = prefix.trimmed }
  }
}

extension String {
  /// Without the white space at either end.
  package var trimmed: String {
    var text = drop(while: \.isWhitespace)
    while text.last?.isWhitespace == true { text.removeLast() }
    return String(text)
  }
}
