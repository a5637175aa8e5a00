import CofferCatalog
import CofferLedger

/// The tags of the live items, in the order of the alphabet, each with how many have it.
package struct ListTags: VaultRequest, WireRequest {
  package static let name = "tag.list"
  /// Shells ask it too, to complete a name.
  package static let policy = Policy.passive

  package struct Tag: Equatable, Codable, Sendable {
    package let name: String
    package let count: Int
  }

  package init() {}

  package func run(in vault: Vault) throws -> [Tag] {
    try vault.catalog.read { snapshot in
      var counts: [String: Int] = [:]
      for entry in snapshot.tree.placed where snapshot.tree.isLive(entry) {
        try entry.forEachValue { field, _ in
          if let tag = Field.tag.member(field) { counts[tag.text, default: 0] += 1 }
        }
      }
      return counts.map { (key: ByteString($0.utf8.folded), tag: Tag(name: $0, count: $1)) }
        .sorted { ($0.key, $0.tag.name) < ($1.key, $1.tag.name) }.map(\.tag)
    }
  }
}
