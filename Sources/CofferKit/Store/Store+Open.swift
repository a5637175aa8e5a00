import CofferCatalog
import CofferLedger

/// From the key of a slot to an open vault.
extension Store {
  package func open(_ ticket: Ticket) throws -> Vault {
    try translatingErrors {
      guard let vault = try open(ticket.keyed, with: keys(of: ticket)) else {
        throw ticket.purpose.refusal
      }
      try finishCreating(ticket.keyed.header)
      provideRoomIfFilled(for: vault)
      if vault.use.isOlderCopy { monitor.tell(Message(.olderCopy, remedy: .acceptOlderCopy)) }
      return vault
    }
  }

  /// Opens the vault whose slot `keys` find. Nil if they find none that is in force.
  func open(_ keyed: KeyedHeader, with keys: SlotKeys) throws -> Vault? {
    let heap = heap(keyed.header.geometry)
    let opened = try heap.holding(.catalog, exclusively: false, monitor) {
      try keys.open(in: heap, monitor)
    }
    guard let (keyring, _, copies) = opened else { return nil }
    let vault = Vault(self, at: keyed, keyring: keyring, opener: keys, monitor)
    let slot = Slot(purpose: keys.purpose, copies: copies)

    let (standing, isUnsettled) = try SlotStanding.read(of: slot, in: vault.catalog)
    switch standing {
    case .underOtherKey:
      return nil
    case .retired:
      if isUnsettled { settle(vault.catalog, listing: nil) }
      return nil
    case .listed:
      if isUnsettled { settle(vault.catalog, listing: slot) }
    case .returned:
      settle(vault.catalog, listing: slot)
    }
    try vault.catalog.tidy()
    return vault
  }

  /// Finishes what a crash cut short, and lists a slot that came back from a backup. A store that
  /// cannot be written to still opens.
  private func settle(_ catalog: Catalog, listing slot: Slot?) {
    do {
      try catalog.write { transaction in
        let listed = transaction.snapshot.shared.slots.flatMap(\.copies)
        if let slot, !listed.contains(where: slot.copies.contains) { try transaction.add(slot) }
      }
    } catch {
      monitor.tell(
        Message("The remains of an interrupted change could not be tidied away.", because: error))
    }
  }
}

extension Slot.Purpose {
  /// What to say when its key finds no slot in force.
  var refusal: CofferError {
    switch self {
    case .password: .wrongPassword
    case .recovery:
      CofferError(
        .wrongPassword,
        "That recovery phrase opens no vault here: it is another store's, or has been revoked.",
        remedy: .checkPhraseAndStore)
    default:
      CofferError(
        .locked,
        "That way to unlock has ended, as it does when the password changes.",
        remedy: self == QuickUnlock.pin.purpose ? .setPINAgain : .setFingerprintAgain
      )
    }
  }
}
