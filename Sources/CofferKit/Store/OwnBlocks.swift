import CofferBlocks
import CofferCatalog
import CofferLedger

/// The blocks of a store that the holder of one vault can tell from filler.
package struct OwnBlocks {
  private let vault: Vault

  package init(of vault: Vault) { self.vault = vault }

  /// Every one. It is for the tests and the experiment that look for a second vault.
  package func all() throws -> Set<BlockName> {
    try vault.catalog.read {
      try Set(slotNames(in: $0.shared) + marked(as: [.root, .segment, .data]) + signs())
        .union(vault.catalog.reserve.names.filter(vault.heap.contains))
    }
  }

  /// The blocks of some kinds that bear either ledger's mark, whether or not anything refers to them.
  func marked(as kinds: [BlockKind]) throws -> [BlockName] {
    // A crash can leave a local root of which the catalog does not know. Without the device's key
    // local blocks pass for filler, as reading the catalog has said.
    _ = try? vault.catalog.localStorage()
    let keys = vault.catalog.blockKeys
    return try vault.heap.names().filter { keys.recognize($0, as: kinds) != nil }
  }

  func signs() throws -> [BlockName] {
    try vault.storage.signs.own.filter(vault.heap.contains)
  }

  /// A slot bears the mark of what opens it, so only the root knows it. Retired ones count, even
  /// if they seem to be gone: with no other slot left, one that came back would open the vault.
  func slotNames(in ledger: Ledger) -> [BlockName] {
    let retired = Set(ledger.retired + ledger.retiredOnDisk)
      .filter { vault.storage.keys.recognize($0, as: [.root, .segment, .data]) == nil }
    return retired.union(ledger.slots.flatMap(\.copies)).sorted()
  }
}
