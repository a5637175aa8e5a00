import CofferCatalog
import CofferCrypto
import CofferLedger

/// Something that few entries have, and that each tells by itself.
protocol Trait {
  static func isOf(_ entry: Entry) -> Bool
}

/// The entries that have a trait, so that listing them does not grow with the vault.
private struct TraitIndex<Sought: Trait>: Index {
  private var ids: Set<Identifier>?

  mutating func update(_ entry: Entry) {
    if entry.isPlaced && Sought.isOf(entry) { ids?.insert(entry.id) } else { ids?.remove(entry.id) }
  }

  mutating func ids(in tree: Tree) -> Set<Identifier> {
    let known = ids ?? Set(tree.placed.filter(Sought.isOf).map(\.id))
    ids = known
    return known
  }
}

extension Snapshot {
  /// In no order.
  func liveEntries<Sought: Trait>(_ trait: Sought.Type) -> [Entry] {
    consult(TraitIndex<Sought>.self) { $0.ids(in: tree) }
      .compactMap { tree.entries[$0] }.filter(tree.isLive)
  }
}

extension Entry {
  /// It does not decode the record. One that cannot be read may have any field.
  func mayHaveField(where isSought: (Name) -> Bool) -> Bool {
    var isFound = false
    do { try forEachValue { field, _ in isFound = isFound || isSought(field) } } catch {
      return true
    }
    return isFound
  }
}
