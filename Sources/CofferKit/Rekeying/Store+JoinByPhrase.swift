import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync

/// Joining with a recovery phrase alone, as an heir does.
extension Store {
  /// Joins, sets a new password, and then syncs.
  package func join(
    _ target: Target, phrase: RecoveryPhrase, automatic: Bool, newPassword: () throws -> Password
  )
    throws -> (vault: Vault, report: SyncReport)
  {
    let vault = try translatingErrors {
      try join(
        target.name, connect(to: target, monitor), phrase: phrase, automatic: automatic,
        newPassword: newPassword)
    }
    var options = SyncOptions()
    options.targets = [target.name]
    return (vault, try vault.perform(Sync(options))[0])
  }

  /// Brings the vault that a phrase opens at a remote into this store, which is made if it is
  /// missing, and gives it a new password. Until then only the phrase opens it here, and nothing is
  /// written to the remote. If this is cut short, it can be run again.
  ///
  /// - Parameter newPassword: Asked for once the phrase has proved right.
  package func join(
    _ target: Name, _ files: any FileSource, phrase: RecoveryPhrase, automatic: Bool,
    newPassword: () throws -> Password
  ) throws -> Vault {
    try translatingErrors {
      let (key, replica) = (try phrase.key, try Replica(files, clock: environment.clock, monitor))
      let refusal = CofferError(
        .wrongPassword,
        "That recovery phrase opens no vault at \(replica.name): it is another vault's, has been revoked, or was never synced there. Check the words and the place."
      )
      let found = try replica.open(
        with: key, cipher: environment.cipher, isCostlyEnough: environment.isCostlyEnough,
        heap: heap)
      guard let (remote, keyring) = found.first else { throw refusal }
      let password = try newPassword()
      try password.validate()
      let isFirst = try isVacant
      if isFirst {
        let like = remote.header
        let header = Header(geometry: like.geometry, cost: like.cost, secret: remote.secret)
        try build(KeyedHeader(header: header, secret: remote.secret)) { _, _ in }
      }
      let own = try keyedHeaders(orGiven: SecretKey(remote.secret))
      guard own[0].header.geometry == remote.header.geometry else {
        throw CofferError(
          .conflict, "That vault has blocks of another size than this store.", remedy: .nameNewStore
        )
      }
      func add(to vault: Vault) throws {
        try RemoteList(of: vault.local)
          .save(target, ticket: remote.ticket(for: password.bytes), automatic: automatic)
      }

      func rivals(of vault: Vault) -> [Keyring] {
        found.map(\.keyring).filter {
          $0.vault == vault.storage.keyring.vault && !vault.storage.keyring.includes($0)
        }
      }
      if let vault = try adopt(keyring, under: key, at: own[0], isFirst: isFirst) {
        try add(to: vault)
        try replica.pull(as: target, into: vault.local)
        // Another device may have revoked it, in a root beside the one that lists its slot.
        guard try open(own[0], with: vault.opener) != nil else { throw refusal }
        if rivals(of: vault).isEmpty {
          try vault.perform(ChangeKey(ChangePassword(to: password))).tell(vault.monitor)
        } else {
          try vault.unite(with: rivals(of: vault), under: password)
        }
      } else if let vault = try? recover(with: phrase), !rivals(of: vault).isEmpty {
        try add(to: vault)
        try vault.unite(with: rivals(of: vault), under: password)
      }
      let vault = try unlock(keyring.vault, with: password, at: own)
      if try !vault.catalog.read({ $0.shared.remotes.contains { $0.target == target } }) {
        try add(to: vault)
      }
      return vault
    }
  }

  /// Opens the vault that has these keys, through a slot for the phrase that is made here. Nil if
  /// the store has that vault with a password already.
  private func adopt(
    _ keyring: Keyring, under phrase: RecoveryKey, at keyed: KeyedHeader, isFirst: Bool
  ) throws
    -> Vault?
  {
    let (heap, cipher) = (
      try heap(keyed.header.geometry, forFirstVault: isFirst), environment.cipher
    )
    let keys = SlotKeys(phrase, salt: keyed.header.salt, cipher: cipher)
    let isMade = try heap.writing(monitor) { access in
      let storage = Storage(heap: heap, keyring: keyring, cipher: cipher)
      guard case .remains(var ledger) = try Presence(in: storage) else { return false }
      ledger.retire(try keys.find(in: heap).map(\.name))
      try createVault(
        from: ledger, with: SlotKeys(phrase.recipient, at: keyed, cipher: cipher),
        stamp: phrase.recipient.stamp(in: keyring.epoch), access)
      return true
    }
    guard isMade else { return nil }
    guard let vault = try open(keyed, with: keys) else { throw CofferError.damage }
    return vault
  }

  private func unlock(_ id: Identifier, with password: Password, at keyedHeaders: [KeyedHeader])
    throws -> Vault
  {
    do {
      let vault = try unlock(with: password, at: keyedHeaders)
      if vault.storage.keyring.vault == id { return vault }
    } catch let error as CofferError where error.kind == .wrongPassword {}
    throw CofferError(
      .conflict, "This store has that vault already, under another password.", remedy: .recoverHere)
  }
}

extension Vault {
  /// For a vault that a phrase has opened, where that has found keys at a remote that this store lacks.
  fileprivate func unite(with rivals: [Keyring], under password: Password) throws {
    var change = KeySwitch(of: self, to: password, keyring: storage.keyring)
    change.unite(with: rivals)
    (change.mayStay, change.endsPhrasesKnowingly) = (true, false)
    let isRevoked = rivals.contains { $0.revokes(since: storage.keyring) }
    change.phrases = try catalog.read { snapshot in
      try snapshot.shared.phrases.filter {
        try wasOpened(by: $0) || !isRevoked && snapshot.isConfirmed($0)
      }
    }
    try change.commit()
  }
}
