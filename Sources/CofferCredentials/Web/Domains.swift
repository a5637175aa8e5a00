internal import CPSL

/// What the Public Suffix List and IDNA say of host names. Hosts are in lower case.
package struct Domains: Sendable {
  package struct Unavailable: Error, CustomStringConvertible {
    package var description: String {
      "Coffer needs libpsl and libidn2 to tell one site from another. Install libpsl5."
    }
  }

  private static let hostLimit = 253

  package init() throws { guard coffer_psl_load() else { throw Unavailable() } }

  /// The part of a host that one owner has registered: `example.co.uk` of `a.example.co.uk`.
  /// Nil for a public suffix or an IP address.
  package func registrable(_ host: [UInt8]) -> [UInt8]? {
    guard !Self.isAddress(host), !host.contains(0) else { return nil }
    // Sound: the text ends in a zero byte and outlives the call, which keeps no pointer.
    let count = unsafe coffer_psl_registrable_length(host + [0])
    return count == 0 ? nil : Array(host.suffix(count))
  }

  /// Whether `host` is `domain`, or lies under it with no public suffix in between.
  package func isWithin(_ host: [UInt8], _ domain: [UInt8]) -> Bool {
    guard host != domain else { return true }
    guard host.reversed().starts(with: ([.dot] + domain).reversed()), let owner = registrable(host)
    else { return false }
    return owner == registrable(domain)
  }

  /// A host as browsers send it, with other scripts in Punycode. Nil if it is no valid name.
  package func ascii(_ host: [UInt8]) -> [UInt8]? {
    guard host.contains(where: { $0 >= 0x80 }) else { return host }
    var ascii = [UInt8](repeating: 0, count: Self.hostLimit)
    // Sound: as above, and it writes no more than the room that it is told of.
    let count = unsafe coffer_psl_to_ascii(host + [0], &ascii, Self.hostLimit)
    return count == 0 ? nil : Array(ascii.prefix(count))
  }

  /// Whether a host is an IP address. No top-level domain is a number.
  static func isAddress(_ host: [UInt8]) -> Bool {
    host.first == UInt8(ascii: "[")
      || host.split(separator: .dot).last?.allSatisfy("0123456789".utf8.contains) == true
  }
}

extension UInt8 {
  static var dot: UInt8 { UInt8(ascii: ".") }
}
