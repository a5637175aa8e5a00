import CofferCatalog
import CofferLedger

/// What a vault's root says of a slot that a key has found and opened.
enum SlotStanding {
  /// The root lists it.
  case listed
  /// The root does not, and it is taken in again: it has come back from a backup, or the root that
  /// lists it cannot be read.
  case returned
  /// It has been replaced or revoked, and only its removal was cut short.
  case retired
  /// It holds a key that is no longer the vault's, or that never came into force. Nothing may be
  /// committed under that: such a root would shut the vault's password out.
  case underOtherKey

  /// With whether a crash has left a commit to be finished.
  static func read(of slot: Slot, in catalog: Catalog) throws -> (SlotStanding, isUnsettled: Bool) {
    do {
      if try catalog.outline().map({ try standing(of: slot, in: $0.shared) }) == .listed {
        return (.listed, false)
      }
      return try catalog.holding(exclusively: false) { snapshot in
        (try standing(of: slot, in: snapshot.shared), snapshot.isUnsettled)
      }
    } catch let error as CofferError where error.reason == .rekeyed {
      return (.underOtherKey, false)
    }
  }

  private static func standing(of slot: Slot, in ledger: Ledger) throws -> SlotStanding {
    if ledger.slots.flatMap(\.copies).contains(where: slot.copies.contains) { return .listed }
    if try mayReturn(slot, to: ledger) { return .returned }
    let storage = ledger.storage
    let hasRoot = try storage.findRoots().contains { $0.epoch == storage.keyring.epoch }
    return hasRoot ? .retired : .underOtherKey
  }

  private static func mayReturn(_ slot: Slot, to ledger: Ledger) throws -> Bool {
    if !ledger.lostRoots.isEmpty { return true }
    guard slot.purpose == .password else { return false }
    // With no other password, this one is the only way in.
    guard try ledger.hasPasswordSlot() else { return true }
    return try slot.copies.contains {
      try !ledger.retired.contains($0) && ledger.storage.heap.contains($0)
    }
  }
}
