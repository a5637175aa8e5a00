import CofferCrypto

extension Identifier {
  /// The same on every device, for what several may make at once.
  package init(derivedAs label: String, from parts: [UInt8]) {
    self.init(bytes: Array(sha256(label.utf8 + [0] + parts).prefix(16)))
  }
}
