import CofferCatalog
import CofferLedger

/// The live items that have expired or soon will, the earliest first. What is in a locked folder is
/// out of its sight.
package struct ListExpiring: VaultRequest, WireRequest {
  package static let name = "item.list-expiring"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [Expiring] {
    let snapshot = try vault.catalog.read { $0 }
    let tree = snapshot.tree
    var found: [Expiring] = []
    for entry in tree.placed where ItemType.addable.contains(entry.type) && tree.isLive(entry) {
      try vault.monitor.cancellation.check()
      do {
        guard try entry.mayExpire else { continue }
        let open = try snapshot.open(entry)
        let expiring = try Expiring(open, at: vault.now) { try snapshot.describe(entry) }
        if let expiring { found.append(expiring) }
      } catch {
        vault.monitor.tell(
          Message("The expiry of '\(tree.path(of: entry))' cannot be read.", remedy: .verify))
      }
    }
    return found.sorted { ($0.daysLeft, "\($0.item.path)") < ($1.daysLeft, "\($1.item.path)") }
  }
}

extension Entry {
  /// Tells most logins apart without decoding them.
  fileprivate var mayExpire: Bool {
    get throws {
      var hasKinds = false
      try forEachValue { field, _ in hasKinds = hasKinds || Field.kind.member(field) != nil }
      return hasKinds || type.fields.contains(.expiry)
    }
  }
}
