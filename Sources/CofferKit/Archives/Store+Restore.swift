import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferSystem

/// What restoring an archive came to.
package struct Restoration: Equatable, Sendable {
  package enum Way: String, Sendable {
    /// The store was made from the archive, and has its password and Secret Key.
    case installed
    /// The store got one more vault.
    case added
    /// The store had the vault already.
    case merged
  }

  package internal(set) var way = Way.merged
  /// The items that had been deleted since the backup, under their new paths.
  package internal(set) var returned: [ItemPath] = []
  /// How many more, folders included, have come back inside folders that are locked.
  package internal(set) var returnedLocked = 0
  /// Those folders.
  package internal(set) var returnedInto: [ItemPath] = []
  /// The locked folders that have changed since the backup, and could not be looked into.
  package internal(set) var unchecked: [ItemPath] = []
  /// How many items stay gone because they have been made to fade since.
  package internal(set) var faded = 0
  /// How many items the archive would have taken from this device, and are in its own trash.
  package internal(set) var kept = 0
  /// What could not be restored.
  package internal(set) var failures: [CofferError] = []
}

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
      let replica = try Replica(archive, for: self, monitor)
      guard try isVacant else {
        let (vault, isNew) = try reach(inventory, replica, doors(secretKey: secretKey), passwords)
        var done = try vault.restore(archive, replica, isNew: isNew, opening: passwords.folder)
        done.way = isNew ? .added : .merged
        return done
      }

      let door = try door(of: inventory, secretKey)
      try found(door, cover: 0) { heap, _ in try replica.copyAll(to: heap) }
      let isDamaged = archive.isDamaged || !replica.altered.isEmpty
      var done = Restoration()
      if let keyring = inventory.keys?.keyring {
        done = try Vault(self, at: door, keyring: keyring, opener: nil, monitor).restore(
          archive, replica)
      } else if inventory.deviceOnly != nil || isDamaged {
        do {
          done = try unlock(with: passwords.present(), at: [door]).restore(archive, replica)
        } catch let error as CofferError where error.kind == .locked || error.kind == .wrongPassword
        {
          let rest =
            isDamaged ? "The archive is damaged" : "Device-only items are not restored yet"
          done.failures = [error.adding("\(rest): run this again with the vault's password.")]
        }
      }
      done.way = .installed
      return done
    }
  }

  /// Opens the archive's vault in this store, adding it if need be.
  private func reach(
    _ inventory: Inventory, _ replica: Replica, _ doors: [Door], _ passwords: RestorePasswords
  ) throws -> (Vault, isNew: Bool) {
    var password: Password?
    var keyring = inventory.keys?.keyring
    if keyring == nil {
      let typed = try passwords.present()
      password = typed
      let ticket = try door(of: inventory, nil).ticket(for: typed)
      keyring = try replica.keyrings(for: keys(of: ticket), heap(inventory.header.geometry)).values
        .first
    }

    if let keyring {
      let storage = Storage(
        heap: heap(doors[0].header.geometry), keyring: keyring, cipher: environment.cipher)
      let presence = try storage.heap.holding(.catalog, exclusively: false, monitor) {
        try Presence(in: storage)
      }
      switch presence {
      case .remains:
        let vault = try adopt(
          keyring, of: inventory.header.geometry, under: passwords.new(password), stamp: .random(),
          at: doors)
        return (vault, true)
      // With a key that the store's slots lack, a commit would shut their password out.
      case .whole where try storage.findRoots().contains { $0.epoch == keyring.epoch }:
        return (Vault(self, at: doors[0], keyring: keyring, opener: nil, monitor), false)
      case .whole, .rekeyed: break
      }
    }
    let vault = try unlock(with: password ?? passwords.present(), at: doors)
    guard vault.storage.keyring.vault == inventory.vault else {
      throw CofferError(
        .wrongPassword,
        "That password opens another vault than the archive's. Give the password of the vault that was backed up."
      )
    }
    return (vault, false)
  }

  private func door(of inventory: Inventory, _ given: SecretKey?) throws -> Door {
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
        .locked,
        "This device does not have the archive's Secret Key. Restore it into a new --store, and give the 12 words with --words-file."
      )
    }
    return Door(header: header, secret: secret)
  }
}

extension Replica {
  /// Puts every block that it lacks into a heap, unchecked. Only for an archive, which vouches for
  /// its bytes by itself. One of zeros stands for a block that its store had lost.
  fileprivate func copyAll(to heap: Heap) throws {
    let wanted = try source.list().filter { file in
      try BlockName(leading: file.path).map(heap.contains) == false
    }
    try inBatches(wanted, heap.geometry) { [source] batch in
      var lost: [BlockName] = []
      try heap.install { install in
        try source.get(batch) { file, bytes in
          guard let name = BlockName(leading: file.path) else { return }
          if bytes.allSatisfy({ $0 == 0 }) { lost.append(name) } else { try install(name, bytes) }
        }
      }
      return lost
    } done: {
      altered.formUnion($0)
    }
  }
}
