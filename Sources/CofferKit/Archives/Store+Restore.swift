import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync
import CofferSystem

/// How a restore gets the passwords that it turns out to need.
package struct RestorePasswords {
  /// The vault's. It throws an error of the kind `locked` if there is no way to ask.
  let present: () throws -> Password
  /// For a vault that is new to the store, or that a recovery phrase has opened. It is given the
  /// password that the vault had, if that was needed.
  let new: (Password?) throws -> Password
  /// Opens locked folders, so that what has been trashed in them comes back too.
  package var folder: Password?

  package init(
    present: @escaping () throws -> Password, new: @escaping (Password?) throws -> Password
  ) {
    (self.present, self.new) = (present, new)
  }
}

extension Store {
  /// Restores an archive. If a recovery phrase was given for it, the vault then gets a new password.
  package func restore(_ archive: OpenedArchive, _ passwords: RestorePasswords) throws
    -> Restoration
  {
    try translatingErrors {
      guard let phrase = archive.words?.phrase else {
        return try restore(
          archive.reader, secretKey: archive.words?.secretKey, typed: archive.password, passwords)
      }
      // It is asked for first, so that nothing has changed if there is none.
      let new = try passwords.new(nil)
      try new.validate()
      var done: Restoration
      if let vault = try? recover(with: phrase),
        vault.storage.keyring.vault == archive.reader.inventory.vault
      {
        let replica = try Replica(archive.reader, clock: environment.clock, monitor)
        done = try ArchiveMerge(vault: vault).run(
          archive.reader, replica, opening: passwords.folder)
      } else {
        var settled = RestorePasswords(present: { new }, new: { _ in new })
        settled.folder = passwords.folder
        done = try restore(archive.reader, settled)
      }
      do {
        if done.way != .added {
          try setPassword(new, by: phrase, of: archive.reader.inventory.vault)
        }
        done.hasNewPassword = true
      } catch {
        done.failures.append(
          CofferError(error).introduced(by: "The archive is restored, but no new password is set."))
      }
      return done
    }
  }

  /// Brings an archive's vault into this store, and makes the store if it is missing. No other
  /// vault is touched. If this is cut short, it can be run again.
  ///
  /// - Parameters:
  ///   - secretKey: The store's, if the device does not remember it.
  ///   - typed: The vault's password, if it has been given to open the archive.
  package func restore(
    _ archive: any ArchiveSource, secretKey: SecretKey? = nil, typed: Password? = nil,
    _ passwords: RestorePasswords
  ) throws -> Restoration {
    try translatingErrors {
      let inventory = archive.inventory
      let replica = try Replica(archive, clock: environment.clock, monitor)
      guard try isVacant else {
        let own = try keyedHeaders(
          orGiven: secretKey ?? inventory.keys.map { SecretKey($0.secret) })
        let (vault, isNew) = try reach(inventory, replica, own, typed: typed, passwords)
        var done = try ArchiveMerge(vault: vault).run(
          archive, replica, isNew: isNew, opening: passwords.folder)
        done.way = isNew ? .added : .merged
        return done
      }

      let keyed = try keyed(of: inventory, secretKey)
      try build(keyed) { heap, _ in try replica.copyAll(to: heap) }
      let isDamaged = archive.isDamaged || !replica.altered.isEmpty
      var done = Restoration()
      if let keyring = inventory.keys?.keyring {
        let vault = Vault(self, at: keyed, keyring: keyring, opener: nil, monitor)
        done = try ArchiveMerge(vault: vault).run(archive, replica)
      } else if inventory.deviceOnly != nil || isDamaged {
        do {
          let vault = try unlock(with: passwords.present(), at: [keyed])
          done = try ArchiveMerge(vault: vault).run(archive, replica)
        } catch let error as CofferError where error.kind == .locked || error.kind == .wrongPassword
        {
          let rest =
            isDamaged ? "The archive is damaged" : "Device-only items are not restored yet"
          done.failures = [error.adding("\(rest).", remedy: .restoreWithPassword)]
        }
      }
      done.way = .installed
      return done
    }
  }

  /// As after any use of a recovery phrase.
  private func setPassword(_ new: Password, by phrase: RecoveryPhrase, of id: Identifier) throws {
    let vault = try recover(with: phrase)
    guard vault.storage.keyring.vault == id else {
      throw CofferError(.wrongPassword, "That recovery phrase is another vault's. Check the words.")
    }
    let keys = keys(of: try vault.keyed.ticket(for: new.bytes))
    guard try !vault.catalog.read({ $0.shared.hasPasswordSlot(of: keys) }) else { return }
    try vault.perform(ChangeKey(ChangePassword(to: new))).tell(vault.monitor)
  }

  /// Opens the archive's vault in this store, adding it if need be.
  private func reach(
    _ inventory: Inventory, _ replica: Replica, _ keyedHeaders: [KeyedHeader],
    typed: Password?, _ passwords: RestorePasswords
  ) throws -> (Vault, isNew: Bool) {
    var password = typed
    var keyring = inventory.keys?.keyring
    if keyring == nil {
      let present = try passwords.present()
      password = present
      let ticket = try keyed(of: inventory, nil).ticket(for: present.bytes)
      keyring = try replica.keyrings(for: keys(of: ticket), heap(inventory.header.geometry)).values
        .first
    }

    if let keyring {
      let storage = Storage(
        heap: heap(keyedHeaders[0].header.geometry), keyring: keyring, cipher: environment.cipher)
      let presence = try storage.heap.holding(.catalog, exclusively: false, monitor) {
        try Presence(in: storage)
      }
      switch presence {
      case .remains:
        let vault = try adopt(
          keyring, of: inventory.header.geometry, under: passwords.new(password), stamp: .random(),
          at: keyedHeaders, isFirst: false)
        return (vault, true)
      // With a key that the store's slots lack, a commit would shut their password out.
      case .whole where try storage.findRoots().contains { $0.epoch == keyring.epoch }:
        return (Vault(self, at: keyedHeaders[0], keyring: keyring, opener: nil, monitor), false)
      case .whole, .rekeyed: break
      }
    }
    // The password that opened the archive may be one that the vault no longer has.
    let vault: Vault
    do { vault = try unlock(with: password ?? passwords.present(), at: keyedHeaders) } catch let
      error as CofferError where error.kind == .wrongPassword && inventory.keys != nil
    {
      throw CofferError(
        .wrongPassword,
        "This store has the archive's vault under a newer key, and merging takes its present password. Give that, or restore into a new store."
      )
    }
    guard vault.storage.keyring.vault == inventory.vault else {
      throw CofferError(
        .wrongPassword,
        "That password opens another vault than the archive's. Give the password of the vault that was backed up."
      )
    }
    return (vault, false)
  }

  private func keyed(of inventory: Inventory, _ given: SecretKey?) throws -> KeyedHeader {
    let header = inventory.header
    guard header.cost.isWithinCeiling, environment.isCostlyEnough(header.cost) else {
      throw Malformed()
    }
    let known = [inventory.keys?.secret, given?.secret].compactMap(\.self)
    guard
      let secret = try known.first(where: header.belongs)
        ?? rememberedSecrets(for: header).first(where: header.belongs)
        ?? secretKeyCandidates().first(where: header.belongs)
    else {
      throw CofferError(
        .locked, "This device does not have the archive's Secret Key.", remedy: .restoreWithWords)
    }
    return KeyedHeader(header: header, secret: secret)
  }
}
