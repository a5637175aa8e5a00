import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSystem

extension Vault {
  /// Destroys the vault for good: removes every slot that opens it, and then its roots, which hold
  /// the only way to the keys of its items. No other vault is touched.
  ///
  /// It writes no block, so it works on a full disk. Whenever it is cut short, either the password
  /// opens the vault with every item in it, or it finds nothing.
  ///
  /// It ends PIN and fingerprint unlock of the store. Remotes, archives and copies of the store
  /// are not reached, and still open. Every later call on the vault fails, in any process.
  ///
  /// - Parameter freeingBlocks: Whether to give back the space of its files and catalog. By
  ///   default they stay as cover, which nothing can remove afterwards.
  /// - Returns: How many bytes smaller the store is.
  @discardableResult
  public func destroy(freeingBlocks: Bool = false) throws -> Int {
    try holdingBlocks(exclusively: true) {
      try catalog.holding(exclusively: true, monitor) { snapshot in
        // All is found first, so that nothing but a removal can fail once the first slot is gone.
        let opening = try state.opener.withLock { $0 }.find(in: heap).map(\.name)
        let others = slotNames(in: snapshot.shared).filter { !opening.contains($0) }
        let roots = try ownBlocks([.root]) + beacons()
        let rest = freeingBlocks ? try ownBlocks([.segment, .data]) : []
        let count = try (opening + others).count(where: heap.contains) + roots.count + rest.count
        try monitor.cancellation.check()

        endQuickUnlock()
        // The slot in use goes last. While another is left, there is a way to try again.
        try remove([others, opening], or: "If its password still opens it, destroy it again.")
        try remove([roots, rest], or: "The vault no longer opens, but some of its blocks stay.")
        return count * heap.geometry.blockSize
      }
    }
  }

  /// Every block in the store that the holder of this vault can tell from filler. It is for
  /// the tests and the experiment that look for a second vault.
  package func knownBlocks() throws -> Set<BlockName> {
    try read {
      try Set(slotNames(in: $0.shared) + ownBlocks([.root, .segment, .data]) + beacons())
        .union(catalog.reserve.names.filter(heap.contains))
    }
  }

  /// The blocks of some kinds that bear either ledger's mark, whether or not anything refers to them.
  private func ownBlocks(_ kinds: [BlockKind]) throws -> [BlockName] {
    // A crash can leave a local root of which the catalog does not know. Without the device's key
    // local blocks pass for filler, as reading the catalog has said.
    _ = try? catalog.localStorage()
    let keys = catalog.blockKeys
    return try heap.names().filter { keys.recognize($0, as: kinds) != nil }
  }

  private func beacons() throws -> [BlockName] { try storage.keys.beacons.filter(heap.contains) }

  /// A slot bears the mark of what opens it, so only the root knows it. Retired ones count, even
  /// if they seem to be gone: with no other slot left, one that came back would open the vault.
  private func slotNames(in ledger: Ledger) -> [BlockName] {
    let retired = Set(ledger.retired + ledger.retiredOnDisk)
      .filter { storage.keys.recognize($0, as: [.root, .segment, .data]) == nil }
    return retired.union(ledger.slots.flatMap(\.copies)).sorted()
  }

  /// The entries go whichever vault they open, or their staying would show that it is another.
  private func endQuickUnlock() {
    do {
      for method in QuickUnlock.allCases { try store.removeEntry(of: method, at: door) }
      try store.suspendQuickUnlock()
    } catch {
      monitor.notice("A PIN or fingerprint entry may stay on this device. \(error)")
    }
  }

  /// Removes each group durably before it begins the next.
  private func remove(_ groups: [[BlockName]], or advice: String) throws {
    do { for names in groups { try heap.remove(names, durably: true) } } catch {
      throw CofferError(error).adding(advice)
    }
  }
}
