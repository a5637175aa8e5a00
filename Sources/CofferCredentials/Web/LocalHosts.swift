/// This machine, and the hosts of a private network such as a router's. They seldom have https.
enum LocalHosts {
  /// Names that the public DNS does not give out, and those that common routers answer to.
  private static let domains = [
    "localhost", "local", "localdomain", "lan", "home", "corp", "internal", "intranet", "private",
    "home.arpa", "fritz.box", "speedport.ip",
  ]

  /// - Parameter host: In lower case.
  static func contains(_ host: [UInt8]) -> Bool {
    let name = String(decoding: host, as: UTF8.self)
    if name.hasPrefix("[") { return isPrivate(version6: name) }
    if Domains.isAddress(host) { return isPrivate(version4: name) }
    return !name.contains(".") || domains.contains { name == $0 || name.hasSuffix("." + $0) }
  }

  /// Loopback, RFC 1918, link-local, and the shared range of RFC 6598, which Tailscale uses.
  private static func isPrivate(version4 address: String) -> Bool {
    let parts = address.split(separator: ".")
    let numbers = parts.compactMap { UInt8($0) }
    guard parts.count == 4, numbers.count == 4 else { return false }
    switch (numbers[0], numbers[1]) {
    case (10, _), (127, _), (172, 16...31), (192, 168), (169, 254), (100, 64...127): return true
    default: return false
    }
  }

  /// Loopback, unique local and link-local.
  private static func isPrivate(version6 address: String) -> Bool {
    switch UInt16(address.dropFirst().prefix { $0 != ":" }, radix: 16) ?? 0 {
    case 0xfc00...0xfdff, 0xfe80...0xfebf: true
    default: address == "[::1]"
    }
  }
}
