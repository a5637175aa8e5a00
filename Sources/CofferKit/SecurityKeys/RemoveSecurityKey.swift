import CofferDevice

/// Stops a security key from opening the store on this device. The key need not be at hand. With
/// the last, the Secret Key goes back to the keystore.
package struct RemoveSecurityKey: VaultRequest {
  package static let policy = Policy.needsPassword

  private let name: String

  package init(named name: String) { self.name = name }

  package func run(in vault: Vault) throws {
    let store = vault.store
    try Self.require(name, among: store.securityKeys())
    for keyed in try vault.rememberedHeaders() {
      try store.secretKeys.change(keyed) { $0.removeAll { $0.name == name } }
    }
  }

  package static func require(_ name: String, among keys: [SecurityKey]) throws {
    guard keys.contains(where: { $0.name == name }) else {
      throw CofferError(
        .notFound, "No security key is called '\(name.utf8.printable)'.", remedy: .listSecurityKeys)
    }
  }
}
