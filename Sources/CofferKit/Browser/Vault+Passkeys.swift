import CofferCredentials
import CofferCrypto
import CofferSystem

/// A passkey, and the login that holds it.
package struct HeldPasskey: Sendable {
  package let id: String
  package let path: ItemPath
  package let passkey: Passkey
}

/// Passkeys for browsers, from the same logins that they may fill.
extension Vault {
  /// Those of the ceremony's relying party, by path.
  package func passkeys(for ceremony: Ceremony) throws -> [HeldPasskey] {
    try read { try passkeys(for: ceremony, in: &$0) }
  }

  /// Makes a passkey. It is saved by the time that this returns.
  package func register(
    _ account: PasskeyAccount, in ceremony: Ceremony, folder: ItemPath?, keeping: Keeping,
    isVerified: Bool
  ) throws -> Attestation {
    let shelter = try shelter(for: keeping)
    let (passkey, attestation) = try ceremony.register(
      account, flags: .init(isVerified: isVerified, isDeviceOnly: shelter.side == .local))
    try write { catalog in
      let home = shelter.side == .local ? nil : try login(toHold: passkey, ceremony, in: &catalog)
      var open =
        try home.map { try storage.open($0) }
        ?? startLogin(of: account.name, at: ceremony.page, in: folder, of: &catalog)
      try open.set(Field.passkey, secret: Array(passkey.uri.utf8))
      _ = try save(open, keeping: shelter, in: &catalog)
    }
    return attestation
  }

  /// Signs with a login's passkey. If it counts its signatures, as some imported ones do, the count
  /// has moved on by the time that this returns.
  package func sign(_ ceremony: Ceremony, with id: String, isVerified: Bool) throws -> Assertion {
    func sign(in catalog: inout Catalog, mayCount: Bool) throws -> Assertion? {
      let entry = try catalog.loginForBrowsers(id)
      var open = try storage.open(entry)
      guard var passkey = try open.passkey else { throw WebAuthnRefusal.noPasskey }
      if passkey.counter > 0 {
        guard mayCount else { return nil }
        passkey.counter += passkey.counter < .max ? 1 : 0
        open.setCount(Int(passkey.counter), in: passkey.counterField)
        _ = try save(open, in: &catalog)
      }
      let isDeviceOnly = catalog.tree.shelter(of: entry.id).side == .local
      return try ceremony.sign(
        with: passkey, flags: .init(isVerified: isVerified, isDeviceOnly: isDeviceOnly))
    }
    let assertion =
      try read { try sign(in: &$0, mayCount: false) } ?? write { try sign(in: &$0, mayCount: true) }
    guard let assertion else { throw CofferError.changedMeanwhile }
    return assertion
  }

  private func passkeys(for ceremony: Ceremony, in catalog: inout Catalog) throws -> [HeldPasskey] {
    let holders = try catalog.sites.passkeyHolders(in: catalog.tree)
    return try holders.compactMap(catalog.loginForBrowsers(withID:)).compactMap { entry in
      try storage.open(entry).passkey.map {
        HeldPasskey(id: entry.id.description, path: catalog.tree.path(of: entry), passkey: $0)
      }
    }
    .filter { $0.passkey.relyingParty == ceremony.relyingParty }
    .sorted { ("\($0.path)", $0.id) < ("\($1.path)", $1.id) }
  }

  /// The account's own login among those that sync: the one with its former passkey, which then
  /// stays in the history, or else one with its name and no passkey.
  private func login(toHold new: Passkey, _ ceremony: Ceremony, in catalog: inout Catalog) throws
    -> Entry?
  {
    let former = try passkeys(for: ceremony, in: &catalog).filter {
      $0.passkey.userHandle == new.userHandle
    }
    let named = try logins(for: ceremony.page, in: &catalog).filter {
      !new.userName.isEmpty && $0.username == new.userName
    }
    let entries =
      try former.map { try catalog.loginForBrowsers($0.id) }
      + named.map { try catalog.loginForBrowsers($0.id) }.filter {
        try $0.record[Field.passkey] == nil
      }
    return entries.first { catalog.tree.shelter(of: $0.id).side == .shared }
  }
}

extension OpenRecord {
  /// With its latest count. Nil too if the field holds other text.
  var passkey: Passkey? {
    get throws { try self[Field.passkey].flatMap { try passkey(in: plaintext(of: $0)) } }
  }

  func passkey(in text: [UInt8]) -> Passkey? {
    guard var passkey = try? Passkey(parsing: Name(text).text) else { return nil }
    passkey.counter = max(passkey.counter, UInt32(clamping: count(in: passkey.counterField) ?? 0))
    return passkey
  }
}

extension Passkey {
  /// The count stands apart from the key, so that two devices' sign-ins merge with no conflict.
  fileprivate var counterField: Name { Field.counter(Name(sha256(credentialID).prefix(4).hex)) }
}
