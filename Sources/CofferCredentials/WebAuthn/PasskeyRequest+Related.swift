extension PasskeyRequest {
  /// How many brands one list may speak for. `example.com` and `example.de` are one.
  private static let labelLimit = 5

  /// Whether the relying party has named the page as its own, by the procedure in section 5.11.1
  /// of Web Authentication.
  func relates(_ page: WebAddress, domains: Domains) -> Bool {
    // The browser put this text into a URL. Only a plain domain surely leads to that same domain.
    guard let party = relyingParty.map({ Array($0.utf8) }), party.allSatisfy(\.suitsDomain),
      domains.registrable(Array(String(decoding: party, as: UTF8.self).lowercased().utf8)) != nil
    else { return false }
    var labels: Set<ArraySlice<UInt8>> = []
    for text in relatedOrigins {
      guard var origin = WebAddress(text), origin.namesScheme,
        let host = domains.ascii(origin.host),
        let label = domains.registrable(host)?.prefix(while: { $0 != .dot }),
        labels.count < Self.labelLimit || labels.contains(label)
      else { continue }
      origin.host = host
      if origin.origin == page.origin { return true }
      labels.insert(label)
    }
    return false
  }
}

extension UInt8 {
  fileprivate var suitsDomain: Bool {
    (97...122).contains(self | 32) || "0123456789-.".utf8.contains(self)
  }
}
