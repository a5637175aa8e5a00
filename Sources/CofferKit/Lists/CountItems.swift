import CofferCatalog
import CofferLedger

/// How much is in sight, of each kind. The trash and locked folders are left out.
package struct CountItems: VaultRequest, WireRequest {
  package static let name = "list.count"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    /// By the name of the type. Pictures and films are not among the files.
    package fileprivate(set) var types: [String: Int] = [:]
    package fileprivate(set) var tags: [String: Int] = [:]
  }

  package init() {}

  package func run(in vault: Vault) throws -> Reply {
    try vault.catalog.read { snapshot in
      if let known = snapshot.consult(LastCount.self, { $0.counts }) { return known }
      var counts = Reply()
      for row in try snapshot.rows(by: .title) {
        if row.entry.shot == nil { counts.types[row.entry.type.rawValue, default: 0] += 1 }
        for tag in row.tags { counts.tags[tag, default: 0] += 1 }
      }
      snapshot.consult(LastCount.self) { $0.counts = counts }
      return counts
    }
  }
}

/// Each screen asks, so the answer is kept until the catalog changes.
private struct LastCount: Index {
  var counts: CountItems.Reply?

  mutating func update(_ entry: Entry) { counts = nil }
}
