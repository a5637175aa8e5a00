import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger

/// Puts a vault under another password and other keys, in this store. Whenever it is cut short, either
/// all of that has happened or none.
struct KeySwitch {
  let vault: Vault
  let password: Password
  var keyring: Keyring
  /// The header and the Secret Key that the new slots go with.
  var keyed: KeyedHeader
  /// That of the password, if another device has set it. Otherwise the others are left word of a new one.
  var stamp: Identifier?
  /// The phrases that get the new key.
  var phrases: [Phrase] = []
  /// Whether the person has asked for the other phrases to end.
  var endsPhrasesKnowingly = true
  /// Whether it may be the vault's password already.
  var mayStay = false
  /// What the password is known to open at some of the remotes.
  var tickets: [Name: Ticket] = [:]
  /// Former Secret Keys, and the one that takes their place at a remote.
  var replacedSecrets: (old: [StoreSecret], new: StoreSecret)?
  var takesRemotesBack = false
  /// Whether to suspend every mirror and end every phone's pairing, on all devices.
  var endsOutsideAccess = false
  /// See ``TrustedEpochs``.
  var trusted: [Identifier] = []

  init(of vault: Vault, to password: Password, keyring: Keyring) {
    (self.vault, self.password, self.keyring, keyed) = (vault, password, keyring, vault.keyed)
  }

  /// Has the switch be to a key that stands above this store's and some that were made without it.
  mutating func unite(with rivals: [Keyring]) {
    let own = vault.storage.keyring
    keyring = rivals.reduce(own) { $0.rotated(as: .plain, with: $1) }
    trusted = ([own] + rivals).map(\.epoch)
  }

  private var isNewKey: Bool { keyring.epoch != vault.storage.keyring.epoch }

  /// The switch is committed under the present key, so that until the old slots are gone, they lead to
  /// a root that says so.
  func commit() throws {
    try password.validate()
    let store = vault.store
    let chosen = try store.choose(password, at: [keyed])
    let keys = store.keys(
      of: chosen.keyed.header == keyed.header ? chosen : try keyed.ticket(for: password.bytes))
    let tickets = try ticketsOfRemotes(retiring: store.formerHeaders(of: keyed).map(\.secret))
    let recovery = phrases.map {
      SlotKeys($0.recipient, at: keyed, cipher: store.environment.cipher)
    }
    let (before, isNewKey, stamp) = (vault.catalog, isNewKey, stamp ?? .random())
    try before.write { transaction in
      try transaction.snapshot.requireComplete(to: "change the password")
      try requireUnused(store.keys(of: chosen), in: transaction.snapshot.shared)
      try transaction.replaceSlots(with: [keys] + recovery, holding: keyring, stamp: stamp) {
        transaction in
        try transaction.retireSlots(
          of: QuickUnlock.allCases.map(\.purpose) + (recovery.isEmpty ? [.recovery] : []))
        try setRemotes(tickets, in: &transaction)
        try setSettings(stamp: stamp, in: &transaction)
      }
    }
    let former = vault.keyed
    vault.reopen(at: keyed, keyring: keyring, opener: keys, folderKeys: before.commonKeys)
    store.endQuickUnlock(at: former, telling: vault.monitor)
    guard isNewKey else { return }
    do {
      try vault.catalog.write { transaction in
        for side in transaction.snapshot.ledgers.map(\.side) { try transaction.renew(side) }
      }
    } catch {
      vault.monitor.tell(
        Message("The new key is saved, and comes into use with the next change.", because: error))
    }
  }

  /// A new key goes under a new header. A store's root holds the master key for the old one, so an old
  /// copy of that would else open the new slot, where the password stays the same.
  private func ticketsOfRemotes(retiring formerSecrets: [StoreSecret]) throws -> [Name: Ticket] {
    var all = tickets
    for remote in try vault.catalog.read(\.shared.remotes) where all[remote.target] == nil {
      var entrance = try remote.ticket(in: vault.storage.keyring).keyed
      if isNewKey {
        var secret = formerSecrets.contains(entrance.secret) ? keyed.secret : entrance.secret
        if let replacedSecrets, replacedSecrets.old.contains(secret) {
          secret = replacedSecrets.new
        }
        let header = Header(
          geometry: remote.header.geometry, cost: remote.header.cost, secret: secret)
        entrance = KeyedHeader(header: header, secret: secret)
      }
      all[remote.target] = try entrance.ticket(for: password.bytes)
    }
    return all
  }

  private func setRemotes(_ tickets: [Name: Ticket], in transaction: inout Transaction) throws {
    var remotes = transaction.snapshot.shared.remotes
    for index in remotes.indices {
      guard let ticket = tickets[remotes[index].target] else { throw CofferError.changedMeanwhile }
      try remotes[index].setTicket(ticket, in: keyring)
      if takesRemotesBack { remotes[index].view.isToBeTakenBack = true }
    }
    try transaction.setRemotes(remotes)
  }

  private func setSettings(stamp: Identifier, in transaction: inout Transaction) throws {
    if self.stamp == nil {
      try transaction.changeSettings([Field.password: stamp.encoded])
    } else if isNewKey {
      // Whoever had the old key could have set these, so they yield to the other device's.
      try transaction.changeSettings([Field.password: nil, Field.recoveryKey: nil])
    }
    if endsOutsideAccess {
      try transaction.endOutsideAccess()
      try transaction.setState(PhoneBook?.none)
    }
    guard isNewKey else { return }
    if endsPhrasesKnowingly { try transaction.forget(phrases: transaction.snapshot.shared.phrases) }
    try transaction.grant(phrases, in: keyring)
    try transaction.setState(trusted.isEmpty ? nil : TrustedEpochs(trusted, during: keyring.epoch))
  }

  private func requireUnused(_ keys: SlotKeys, in ledger: Ledger) throws {
    let found = try keys.find(in: vault.heap).map(\.name).filter { !ledger.retired.contains($0) }
    let isOwn = ledger.slots.flatMap(\.copies).contains(where: found.contains)
    guard !found.isEmpty, !(isOwn && mayStay) else { return }
    guard isOwn || stamp == nil else {
      throw CofferError(
        .conflict,
        "That password is in use in this store. Change it here, or choose another on the other device."
      )
    }
    throw CofferError(
      .conflict,
      (isOwn ? "That is the vault's password already." : "That password is in use.")
        + " Choose another.")
  }
}

extension Store {
  /// The entries go whichever vault they open, or their staying would show that it is another.
  func endQuickUnlock(at keyed: KeyedHeader, telling monitor: Monitor) {
    for method in QuickUnlock.allCases {
      do { try removeEntry(of: method, at: keyed) } catch {
        monitor.tell(
          Message(
            "A PIN or fingerprint entry stays on this device, and opens nothing.", because: error))
      }
    }
  }
}
