import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger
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
    try read { try passkeys(for: ceremony, in: $0) }
  }

  /// Makes a passkey. It is saved by the time that this returns.
  package func register(
    _ account: PasskeyAccount, in ceremony: Ceremony, folder: ItemPath?, keeping: Keeping,
    isVerified: Bool
  ) throws -> Attestation {
    let shelter = try shelter(for: keeping)
    let (passkey, attestation) = try ceremony.register(
      account, flags: .init(isVerified: isVerified, isDeviceOnly: shelter.side == .local))
    try write { transaction in
      let home =
        shelter.side == .local
        ? nil : try login(toHold: passkey, ceremony, in: transaction.snapshot)
      var open =
        try home.map { try storage.open($0) }
        ?? startLogin(of: account.name, at: ceremony.page, in: folder, of: &transaction)
      try open.set(Field.passkey, secret: Array(passkey.uri.utf8))
      try transaction.save(open.finish(at: now), keeping: shelter)
    }
    return attestation
  }

  /// Signs with a login's passkey. If it counts its signatures, as some imported ones do, the count
  /// has moved on by the time that this returns.
  package func sign(_ ceremony: Ceremony, with id: String, isVerified: Bool) throws -> Assertion {
    /// With the record that holds the new count, if the passkey has one.
    func sign(in snapshot: Snapshot) throws -> (assertion: Assertion, counted: Record?) {
      let entry = try snapshot.loginForBrowsers(id)
      var open = try storage.open(entry)
      guard var passkey = try open.passkey else { throw WebAuthnRefusal.noPasskey }
      if passkey.counter > 0 {
        passkey.counter += passkey.counter < .max ? 1 : 0
        open.setCount(Int(passkey.counter), in: passkey.counterField)
      }
      let isDeviceOnly = snapshot.tree.shelter(of: entry.id).side == .local
      let assertion = try ceremony.sign(
        with: passkey, flags: .init(isVerified: isVerified, isDeviceOnly: isDeviceOnly))
      return (assertion, open.isChanged ? open.finish(at: now) : nil)
    }
    if case (let assertion, nil) = try read(sign) { return assertion }
    // It is signed again under the writers' lock, so that no two callers get one count.
    return try write { transaction in
      let (assertion, counted) = try sign(in: transaction.snapshot)
      if let counted { try transaction.save(counted) }
      return assertion
    }
  }

  private func passkeys(for ceremony: Ceremony, in snapshot: Snapshot) throws -> [HeldPasskey] {
    let holders = try snapshot.consult(SiteIndex.self) { try $0.passkeyHolders(in: snapshot.tree) }
    return try holders.compactMap(snapshot.loginForBrowsers(withID:)).compactMap { entry in
      try storage.open(entry).passkey.map {
        HeldPasskey(id: entry.id.description, path: snapshot.tree.path(of: entry), passkey: $0)
      }
    }
    .filter { $0.passkey.relyingParty == ceremony.relyingParty }
    .sorted { ("\($0.path)", $0.id) < ("\($1.path)", $1.id) }
  }

  /// The account's own login among those that sync: the one with its former passkey, which then
  /// stays in the history, or else one with its name and no passkey.
  private func login(toHold new: Passkey, _ ceremony: Ceremony, in snapshot: Snapshot) throws
    -> Entry?
  {
    let former = try passkeys(for: ceremony, in: snapshot).filter {
      $0.passkey.userHandle == new.userHandle
    }
    let named = try logins(for: ceremony.page, in: snapshot).filter {
      !new.userName.isEmpty && $0.username == new.userName
    }
    let entries =
      try former.map { try snapshot.loginForBrowsers($0.id) }
      + named.map { try snapshot.loginForBrowsers($0.id) }.filter {
        try $0.record[Field.passkey] == nil
      }
    return entries.first { snapshot.tree.shelter(of: $0.id).side == .shared }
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

extension Field {
  static let passkey = secret(Name(Passkey.field))
}

extension Passkey {
  /// The count stands apart from the key, so that two devices' sign-ins merge with no conflict.
  fileprivate var counterField: Name { Field.counter(Name(sha256(credentialID).prefix(4).hex)) }
}
