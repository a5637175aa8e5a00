import CofferCatalog
import CofferLedger

/// The live items that have expired or soon will, the earliest first. What is in a locked folder is
/// out of its sight.
package struct ListExpiring: VaultRequest, WireRequest {
  package static let name = "item.list-expiring"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [Expiring] {
    let (snapshot, entries) = try vault.catalog.read { ($0, $0.liveEntries(MayExpire.self)) }
    let tree = snapshot.tree
    var found: [Expiring] = []
    for entry in entries {
      try vault.monitor.cancellation.check()
      do {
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

private enum MayExpire: Trait {
  static func isOf(_ entry: Entry) -> Bool {
    guard ItemType.addable.contains(entry.type) else { return false }
    return entry.mayHaveField { Field.kind.member($0) != nil }
      || entry.type.fields.contains(.expiry)
  }
}
