import CofferBlocks
import CofferCatalog

/// Destroys the vault for good, as ``Vault/destroy(freeingBlocks:)`` describes.
package struct DestroyVault: VaultRequest {
  package static let policy = Policy.needsPassword

  private let freeingBlocks: Bool

  package init(freeingBlocks: Bool) { self.freeingBlocks = freeingBlocks }

  package func run(in vault: Vault) throws -> Int {
    for method in QuickUnlock.allCases { try? method.tellIfAnothers(in: vault) }
    let own = OwnBlocks(of: vault)
    return try vault.catalog.holdingBlocks(exclusively: true) {
      try vault.catalog.holding(exclusively: true) { snapshot in
        // All is found first, so that nothing but a removal can fail once the first slot is gone.
        let opening = try vault.opener.find(in: vault.heap).map(\.name)
        let others = own.slotNames(in: snapshot.shared).filter { !opening.contains($0) }
        let roots = try own.marked(as: [.root]) + own.signs()
        let rest = freeingBlocks ? try own.marked(as: [.segment, .data]) : []
        let count =
          try (opening + others).count(where: vault.heap.contains) + roots.count + rest.count
        try vault.monitor.cancellation.check()

        endQuickUnlock(of: vault)
        // The slot in use goes last. While another is left, there is a way to try again.
        try remove(
          [others, opening], from: vault.heap,
          or: "If its password still opens it, destroy it again.")
        try remove(
          [roots, rest], from: vault.heap,
          or: "The vault no longer opens, but some of its blocks stay.")
        return count * vault.heap.geometry.blockSize
      }
    }
  }

  /// The entries go whichever vault they open, or their staying would show that it is another.
  private func endQuickUnlock(of vault: Vault) {
    do {
      for method in QuickUnlock.allCases {
        try vault.store.removeEntry(of: method, at: vault.keyed)
      }
      try vault.store.suspendQuickUnlock()
    } catch {
      vault.monitor.tell(
        Message("A PIN or fingerprint entry may stay on this device.", because: error))
    }
  }

  /// Removes each group durably before it begins the next.
  private func remove(_ groups: [[BlockName]], from heap: Heap, or advice: String) throws {
    do { for names in groups { try heap.remove(names, durably: true) } } catch {
      throw CofferError(error).adding(advice)
    }
  }
}
