import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger

/// Gives a vault another password, and with it perhaps another key.
struct PasswordChange {
  let vault: Vault

  /// Sets the password here, and leaves word for the other devices.
  func announce(_ password: Password, keyring: Keyring, mayStay: Bool = false) throws
    -> Vault
  {
    let stamp = Identifier.random()
    return try replacePassword(password, keyring: keyring, stamp: stamp, mayStay: mayStay) {
      transaction in
      var values: [Name: [UInt8]?] = [Field.password: stamp.encoded]
      // Set again under the new key, it outlasts what the other devices give up when they follow.
      if keyring.epoch != vault.storage.keyring.epoch,
        let recipient = try transaction.snapshot.shared.recoveryRecipient
      {
        values[Field.recoveryKey] = recipient.publicKey
      }
      try transaction.changeSettings(values)
    }
  }

  /// The switch is committed under the present key even if `keyring` has a new one, so that until
  /// the old slots are gone, they lead to a root that says so.
  ///
  /// - Parameter mayStay: Whether it may be the vault's password already.
  func replacePassword(
    _ password: Password, keyring: Keyring, stamp: Identifier, keepsRecovery: Bool = true,
    mayStay: Bool = false, alongside: (inout Transaction) throws -> Void
  ) throws -> Vault {
    try password.validate()
    let keys = vault.store.keys(of: try vault.store.choose(password, at: [vault.keyed]))
    var tickets: [Header: Ticket] = [:]
    for remote in try vault.catalog.read({ $0.shared.remotes }) {
      tickets[remote.header] = try remote.ticket(in: vault.storage.keyring).keyed.ticket(
        for: password.bytes)
    }
    let isRotation = keyring.epoch != vault.storage.keyring.epoch
    try vault.catalog.write { transaction in
      try transaction.snapshot.requireComplete(to: "change the password")
      try requireUnused(
        keys, in: transaction.snapshot.shared,
        mayStay: mayStay || stamp == transaction.snapshot.shared.newestPasswordStamp)
      let recovery =
        isRotation && keepsRecovery ? try transaction.snapshot.recoveryKeys(at: vault.keyed) : nil
      try transaction.replaceSlots(
        with: [keys] + [recovery].compactMap(\.self), holding: keyring, stamp: stamp
      ) { transaction in
        try transaction.retireSlots(
          of: QuickUnlock.allCases.map(\.purpose)
            + (isRotation && recovery == nil ? [.recovery] : []))
        var remotes = transaction.snapshot.shared.remotes
        for index in remotes.indices {
          guard let ticket = tickets[remotes[index].header] else {
            throw CofferError.changedMeanwhile
          }
          try remotes[index].setTicket(ticket, in: keyring)
        }
        try transaction.setRemotes(remotes)
        try alongside(&transaction)
      }
    }
    vault.state.opener.withLock { $0 = keys }
    // They go whichever vault they open, or their staying would show that it is another.
    for method in QuickUnlock.allCases {
      do { try vault.store.removeEntry(of: method, at: vault.keyed) } catch {
        vault.monitor.tell(
          Message(
            "A PIN or fingerprint entry stays on this device, and opens nothing.", because: error))
      }
    }
    guard isRotation else { return vault }
    let rotated = Vault(
      vault.store, at: vault.keyed, keyring: keyring, opener: keys, vault.monitor,
      codes: vault.state.codes)
    do { try rotated.catalog.write { try $0.renew() } } catch {
      vault.monitor.tell(
        Message("The new key is saved, and comes into use with the next change.", because: error))
    }
    return rotated
  }

  private func requireUnused(_ keys: SlotKeys, in ledger: Ledger, mayStay: Bool) throws {
    let found = try keys.find(in: vault.heap).map(\.name).filter { !ledger.retired.contains($0) }
    let isOwn = ledger.slots.flatMap(\.copies).contains(where: found.contains)
    guard !found.isEmpty, !(isOwn && mayStay) else { return }
    throw CofferError(
      .conflict,
      (isOwn ? "That is the vault's password already." : "That password is in use.")
        + " Choose another.")
  }
}
