import CofferCatalog
import CofferLedger

/// The live items that give one-time codes, sorted by path.
package struct ListCodes: VaultRequest, WireRequest {
  package static let name = "login.list-codes"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      try snapshot.liveEntries(HasCode.self).map { try snapshot.describe($0) }.sortedByPath
    }
  }
}

private enum HasCode: Trait {
  static func isOf(_ entry: Entry) -> Bool {
    let sought = Field.secret("otp")
    return ItemType.addable.contains(entry.type) && entry.mayHaveField { $0 == sought }
  }
}
