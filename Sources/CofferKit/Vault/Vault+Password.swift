import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Changing a vault's password and key, and following such a change from another device.
extension Vault {
  /// Gives the vault a new password. No item or file is touched, and whenever this is cut short,
  /// exactly one of the two passwords opens the vault.
  ///
  /// It ends PIN and fingerprint unlock. Copies of the store made earlier still open with the old
  /// password. Remotes change at the next sync.
  public func changePassword(to password: Password) throws {
    _ = try translatingErrors { try announce(password, keyring: storage.keyring) }
  }

  /// Changes the password and replaces the vault key, so that the old password with an old copy
  /// opens nothing that is written from now on. Nothing that is stored is encrypted anew.
  ///
  /// - Returns: The vault under its new key. This value, and the vault in any other process, no
  ///   longer work.
  package func rotateKey(newPassword password: Password) throws -> Vault {
    try translatingErrors { try announce(password, keyring: storage.keyring.rotated()) }
  }

  /// Takes the password, and any new key, that another device has given the vault. A slot at one of
  /// the remotes is the proof that it is the right one.
  ///
  /// - Returns: The vault to go on with.
  package func follow(_ password: Password, through connect: Connector) throws -> Vault {
    try translatingErrors {
      let (keyring, stamp) = try newerKeys(for: password, through: connect)
      if storage.keyring.includes(keyring) {
        return try replacePassword(password, keyring: storage.keyring, stamp: stamp) { _ in }
      }
      // Two devices have each replaced the key. A third key stands above both.
      guard keyring.includes(storage.keyring) else {
        return try announce(
          password, keyring: storage.keyring.rotated(with: keyring), mayStay: true)
      }
      if try hasRecoveryPhrase {
        monitor.notice(
          "The recovery phrase that holds is that of the device that replaced the key.")
      }
      // Whoever had the old key could have set these, so they yield to the other device's.
      return try replacePassword(
        password, keyring: keyring, stamp: stamp, keepsRecovery: false, mayStay: true
      ) { try $0.changeSettings([Field.password: nil, Field.recoveryKey: nil]) }
    }
  }

  /// Sets the password here, and leaves word for the other devices.
  private func announce(_ password: Password, keyring: Keyring, mayStay: Bool = false) throws
    -> Vault
  {
    let stamp = Identifier.random()
    return try replacePassword(password, keyring: keyring, stamp: stamp, mayStay: mayStay) {
      transaction in
      var values: [Name: [UInt8]?] = [Field.password: stamp.encoded]
      // Set again under the new key, it outlasts what the other devices give up when they follow.
      if keyring.epoch != storage.keyring.epoch,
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
  private func replacePassword(
    _ password: Password, keyring: Keyring, stamp: Identifier, keepsRecovery: Bool = true,
    mayStay: Bool = false, alongside: (inout Transaction) throws -> Void
  ) throws -> Vault {
    try password.validate()
    let keys = store.keys(of: try store.judge(password, at: [door], isGuess: false).first)
    var tickets: [Header: Ticket] = [:]
    for remote in try read({ $0.shared.remotes }) {
      tickets[remote.header] = try remote.ticket(in: storage.keyring).door.ticket(for: password)
    }
    let isRotation = keyring.epoch != storage.keyring.epoch
    try write { transaction in
      try transaction.snapshot.requireComplete(to: "change the password")
      try requireUnused(
        keys, in: transaction.snapshot.shared,
        mayStay: mayStay || stamp == transaction.snapshot.shared.newestPasswordStamp)
      let recovery = isRotation && keepsRecovery ? try recoveryKeys(in: transaction.snapshot) : nil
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
    state.opener.withLock { $0 = keys }
    // They go whichever vault they open, or their staying would show that it is another.
    for method in QuickUnlock.allCases {
      do { try store.removeEntry(of: method, at: door) } catch {
        monitor.notice(
          "A PIN or fingerprint entry stays on this device, and opens nothing. \(error)")
      }
    }
    guard isRotation else { return self }
    let rotated = Vault(store, at: door, keyring: keyring, opener: keys, monitor)
    do { try rotated.write { try $0.renew() } } catch {
      monitor.notice("The new key is saved, and comes into use with the next change. \(error)")
    }
    return rotated
  }

  private func requireUnused(_ keys: SlotKeys, in ledger: Ledger, mayStay: Bool) throws {
    let found = try keys.find(in: heap).map(\.name).filter { !ledger.retired.contains($0) }
    let isOwn = ledger.slots.flatMap(\.copies).contains(where: found.contains)
    guard !found.isEmpty, !(isOwn && mayStay) else { return }
    throw CofferError(
      .conflict,
      (isOwn ? "That is the vault's password already." : "That password is in use.")
        + " Choose another.")
  }

  /// What `password` opens at a remote, if that is a new key or the newest password.
  private func newerKeys(for password: Password, through connect: Connector) throws -> (
    keyring: Keyring, stamp: Identifier
  ) {
    let newest = try read { try $0.shared.newestPasswordStamp }
    var failures: [any Error] = []
    let remotes = try remotes(named: [])
    for remote in remotes {
      do {
        let replica = try Replica(connect(remote.target), for: store, monitor)
        let ticket = try remote.ticket(in: storage.keyring).door.ticket(for: password)
        if let found = try store.open(replica, with: ticket),
          found.keyring.vault == storage.keyring.vault,
          found.stamp == newest || !storage.keyring.includes(found.keyring)
        {
          return found
        }
      } catch {
        failures.append(error)
      }
    }
    if failures.count == remotes.count { throw failures[0] }
    throw CofferError(
      .wrongPassword,
      "That is not the password that the other device set, or its slot has not reached a remote. Check it, and that the other device has synced."
    )
  }
}
