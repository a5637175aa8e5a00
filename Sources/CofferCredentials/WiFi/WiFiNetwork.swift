/// What a phone needs to join a wireless network.
package struct WiFiNetwork: Sendable {
  private let name, password, security: String

  /// - Parameter security: As a person wrote it, such as `WPA2 Personal`.
  package init(name: String, password: String, security: String) {
    (self.name, self.password, self.security) = (name, password, security)
  }

  /// The text of its QR code, in the form that ZXing introduced.
  package var codeText: String {
    guard !password.isEmpty else { return "WIFI:T:nopass;S:\(Self.escaped(name));;" }
    let kind = security.uppercased().contains("WEP") ? "WEP" : "WPA"
    return "WIFI:T:\(kind);S:\(Self.escaped(name));P:\(Self.escaped(password));;"
  }

  private static func escaped(_ text: String) -> String {
    text.unicodeScalars.map { #"\;,:""#.unicodeScalars.contains($0) ? "\\\($0)" : "\($0)" }.joined()
  }
}
