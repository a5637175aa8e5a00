import CofferCatalog
import CofferLedger
import CofferSync
import CofferSystem

/// How a restore gets the passwords that it turns out to need.
package struct RestorePasswords {
  /// The vault's. It throws an error of the kind `locked` if there is no way to ask.
  let present: () throws -> Password
  /// For a vault that is new to the store. It is given the password that the vault had, if that
  /// was needed.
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
  /// Brings an archive's vault into this store, and makes the store if it is missing. No other
  /// vault is touched. If this is cut short, it can be run again.
  ///
  /// - Parameter secretKey: The store's, if the device does not remember it.
  package func restore(
    _ archive: any ArchiveSource, secretKey: SecretKey? = nil, _ passwords: RestorePasswords
  ) throws -> Restoration {
    try translatingErrors {
      let inventory = archive.inventory
      let replica = try Replica(archive, clock: environment.clock, monitor)
      guard try isVacant else {
        let (vault, isNew) = try reach(
          inventory, replica, keyedHeaders(secretKey: secretKey), passwords)
        var done = try ArchiveMerge(vault: vault).run(
          archive, replica, isNew: isNew, opening: passwords.folder)
        done.way = isNew ? .added : .merged
        return done
      }

      let keyed = try keyed(of: inventory, secretKey)
      try build(keyed, cover: 0) { heap, _ in try replica.copyAll(to: heap) }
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

  /// Opens the archive's vault in this store, adding it if need be.
  private func reach(
    _ inventory: Inventory, _ replica: Replica, _ keyedHeaders: [KeyedHeader],
    _ passwords: RestorePasswords
  ) throws -> (Vault, isNew: Bool) {
    var password: Password?
    var keyring = inventory.keys?.keyring
    if keyring == nil {
      let typed = try passwords.present()
      password = typed
      let ticket = try keyed(of: inventory, nil).ticket(for: typed.bytes)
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
          at: keyedHeaders)
        return (vault, true)
      // With a key that the store's slots lack, a commit would shut their password out.
      case .whole where try storage.findRoots().contains { $0.epoch == keyring.epoch }:
        return (Vault(self, at: keyedHeaders[0], keyring: keyring, opener: nil, monitor), false)
      case .whole, .rekeyed: break
      }
    }
    let vault = try unlock(with: password ?? passwords.present(), at: keyedHeaders)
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
    else {
      throw CofferError(
        .locked, "This device does not have the archive's Secret Key.", remedy: .restoreWithWords)
    }
    return KeyedHeader(header: header, secret: secret)
  }
}
