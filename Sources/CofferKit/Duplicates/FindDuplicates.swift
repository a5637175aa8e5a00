import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Groups of pictures and films that are the same, and then groups of pictures that look so. Files that
/// are protected differently are never one group, and what a locked folder holds is in none.
package struct FindDuplicates: VaultRequest, WireRequest {
  package static let name = "media.duplicates"
  package static let policy = Policy.use

  package struct Group: Codable, Sendable {
    /// Whether they have the same bytes.
    package let isIdentical: Bool
    /// The one that is best kept comes first.
    package let items: [Item]
  }

  package init() {}

  package func run(in vault: Vault) throws -> [Group] {
    try vault.catalog.holdingBlocks {
      let copies = try vault.catalog.read { snapshot in
        snapshot.tree.placed.compactMap { Copy($0, in: snapshot) }
      }.sorted { $0.isBetter(than: $1) }
      let identical = try IdenticalCopies(in: vault).groups(among: copies)
      let spare = Set(identical.flatMap { $0.dropFirst().map(\.entry.id) })
      let alike = LookAlikes.groups(among: copies.filter { !spare.contains($0.entry.id) })
      return try vault.catalog.read { snapshot in
        func describe(_ group: [Copy], isIdentical: Bool) throws -> Group? {
          // One may have been replaced or deleted while the others were read.
          let present = group.compactMap { copy in
            snapshot.tree.entries[copy.entry.id].flatMap {
              $0.bytes == copy.entry.bytes && snapshot.tree.isLive($0) ? $0 : nil
            }
          }
          guard present.count > 1 else { return nil }
          return Group(isIdentical: isIdentical, items: try present.map(snapshot.describe))
        }
        return try identical.compactMap { try describe($0, isIdentical: true) }
          + alike.compactMap { try describe($0, isIdentical: false) }
      }
    }
  }
}
