import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSystem

/// Puts the store's Secret Key behind one more security key, on this device. With the first, it
/// leaves the keystore, and the PIN and the fingerprint end.
package struct AddSecurityKey: VaultRequest {
  package static let policy = Policy.needsPassword

  private static let mostKeys = 16
  private static let longestName = 64

  private let name: String?
  private let withPIN: Bool
  private let words: SecretKey?
  private let pin: @Sendable (String) throws -> SecretBytes

  /// - Parameters:
  ///   - name: Nil for the next number.
  ///   - withPIN: Whether each use is to take the key's PIN, if it has one.
  ///   - words: From the person's own paper. The first key is added only with them.
  ///   - pin: Gives the new key's PIN, if that is needed.
  package init(
    named name: String?, withPIN: Bool, words: SecretKey?,
    pin: @escaping @Sendable (String) throws -> SecretBytes
  ) {
    (self.name, self.withPIN, self.words, self.pin) = (name, withPIN, words, pin)
  }

  package func run(in vault: Vault) throws -> SecurityKey {
    let (store, secretKeys) = (
      vault.store, RememberedSecretKeys(vault.store.environment, vault.monitor)
    )
    let headers = try vault.rememberedHeaders()
    let added = try secretKeys.soundRecord(of: headers[0].secret)?.keys ?? []
    let name = try Self.name(name, besides: added)
    if added.isEmpty {
      try requireWords(of: headers, in: store)
      // Nobody is to touch a key in vain, for a keystore that cannot be cleared.
      _ = try PlainSecretKeys(store.environment).hasCopies(for: [])
    }

    let key = SecurityKey(
      name: name, added: vault.now,
      credential: try store.environment.securityKeyPort.enroll(
        name, withPIN: withPIN, besides: added, asking: secretKeys.holder(pin: pin)))
    if added.isEmpty { try retireQuickUnlock(in: vault) }
    for keyed in headers {
      try secretKeys.change(keyed) { keys in
        guard !keys.contains(key) else { return }
        // Another process may have added or removed keys during the touches.
        if keys.isEmpty { try requireWords(of: headers, in: store) }
        _ = try Self.name(name, besides: keys)
        keys.append(key)
      }
    }
    return key
  }

  /// The name that a new key gets. Throws if it cannot have the one that is `wished`.
  package static func name(_ wished: String?, besides added: [SecurityKey]) throws -> String {
    guard added.count < mostKeys else {
      throw CofferError(
        .invalid, "A store takes at most \(mostKeys) security keys. Remove one first.")
    }
    let taken = added.map(\.name)
    guard let wished else {
      return (1...mostKeys).map { "Key \($0)" }.filter { !taken.contains($0) }[0]
    }
    guard (1...longestName).contains(wished.utf8.count), wished.utf8.printable == wished else {
      throw CofferError(
        .invalid,
        "A security key's name has 1 to \(longestName) bytes of printable text. Choose another.")
    }
    guard !taken.contains(wished) else {
      throw CofferError(
        .conflict, "A security key is called '\(wished)' already. Choose another name.")
    }
    return wished
  }

  private func requireWords(of headers: [KeyedHeader], in store: Store) throws {
    guard let words else {
      throw CofferError(
        .invalid, "The first security key is added only with the 12 words. Give them too.")
    }
    let opened = try store.keyedHeaders(secretKey: words).map(\.header)
    guard headers.map(\.header).allSatisfy(opened.contains) else {
      throw CofferError(
        .wrongPassword, "Those words are not the store's newest. Give the latest 12 words.")
    }
  }

  /// Another vault's slots cannot be reached. They end with the device's entries, which go next.
  private func retireQuickUnlock(in vault: Vault) throws {
    let purposes = QuickUnlock.allCases.map(\.purpose)
    guard try vault.catalog.read({ $0.shared.slots.contains { purposes.contains($0.purpose) } })
    else { return }
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "remove a key")
      for purpose in purposes { try transaction.retireSlots(of: [purpose]) }
    }
  }
}
