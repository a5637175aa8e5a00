import CofferCatalog
import CofferCredentials
import CofferLedger

/// A passkey, and the login that holds it.
package struct HeldPasskey: Sendable {
  package let id: String
  package let path: ItemPath
  package let passkey: Passkey
}

/// The passkeys of a vault, from the same logins that browsers may fill.
package struct Passkeys {
  private let vault: Vault

  package init(of vault: Vault) { self.vault = vault }

  /// Those of the ceremony's relying party, by path.
  package func passkeys(for ceremony: Ceremony) throws -> [HeldPasskey] {
    try vault.catalog.read { try passkeys(for: ceremony, in: $0) }
  }

  /// Makes a passkey. It is saved by the time that this returns.
  package func register(
    _ account: PasskeyAccount, in ceremony: Ceremony, folder: ItemPath?, keeping: Keeping,
    isVerified: Bool
  ) throws -> Attestation {
    let protection = try keeping.protection(in: vault)
    let flags = AuthenticatorData.Flags(
      isVerified: isVerified, backup: .backedUp, isDeviceOnly: protection.side == .local)
    let (passkey, attestation) = try ceremony.register(account, flags: flags)
    try vault.catalog.write { transaction in
      let home =
        protection.side == .local
        ? nil : try login(toHold: passkey, ceremony, in: transaction.snapshot)
      var open =
        try home.map { try transaction.snapshot.open($0) }
        ?? SiteLogins(of: vault).startLogin(
          of: account.name, at: ceremony.page, in: folder, of: &transaction)
      try open.set(passkey)
      try transaction.save(open.finish(at: vault.now), keeping: protection)
    }
    return attestation
  }

  /// Signs with a login's passkey. If it counts its signatures, as some imported ones do, the count
  /// has moved on by the time that this returns.
  package func sign(_ ceremony: Ceremony, with id: String, isVerified: Bool) throws -> Assertion {
    /// With the record that holds the new count, if the passkey has one.
    func sign(in snapshot: Snapshot) throws -> (assertion: Assertion, counted: Record?) {
      let entry = try snapshot.loginForBrowsers(id)
      var open = try snapshot.open(entry)
      guard var passkey = try open.passkey else { throw WebAuthnRefusal.noPasskey }
      if passkey.counter > 0 {
        passkey.counter += passkey.counter < .max ? 1 : 0
        open.setCount(Int(passkey.counter), in: passkey.counterField)
      }
      let flags = AuthenticatorData.Flags(
        isVerified: isVerified, backup: try open.backup(of: passkey),
        isDeviceOnly: snapshot.tree.protection(of: entry.id).side == .local)
      let assertion = try ceremony.sign(with: passkey, flags: flags)
      return (assertion, open.isChanged ? open.finish(at: vault.now) : nil)
    }
    if case (let assertion, nil) = try vault.catalog.read(sign) { return assertion }
    // It is signed again under the writers' lock, so that no two callers get one count.
    return try vault.catalog.write { transaction in
      let (assertion, counted) = try sign(in: transaction.snapshot)
      if let counted { try transaction.save(counted) }
      return assertion
    }
  }

  private func passkeys(for ceremony: Ceremony, in snapshot: Snapshot) throws -> [HeldPasskey] {
    let holders = try snapshot.consult(SiteIndex.self) { try $0.passkeyHolders(in: snapshot.tree) }
    return try holders.compactMap(snapshot.loginForBrowsers(withID:)).compactMap { entry in
      try vault.storage.open(entry).passkey.map {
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
    let named = try SiteLogins(of: vault).logins(for: ceremony.page, in: snapshot).filter {
      !new.userName.isEmpty && $0.username == new.userName
    }
    let entries =
      try former.map { try snapshot.loginForBrowsers($0.id) }
      + named.map { try snapshot.loginForBrowsers($0.id) }.filter {
        try $0.record[Field.passkey] == nil
      }
    return entries.first { snapshot.tree.protection(of: $0.id).side == .shared }
  }
}
