import CofferCatalog
import CofferLedger

/// Every live folder that is in sight, sorted by path. The app watches for locks with it.
package struct ListFolders: VaultRequest, WireRequest {
  package static let name = "list.folders"
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> [Item] {
    try vault.catalog.read { snapshot in
      try snapshot.liveEntries(IsFolder.self).map { try snapshot.describe($0) }.sortedByPath
    }
  }
}

private enum IsFolder: Trait {
  static func isOf(_ entry: Entry) -> Bool { entry.isFolder }
}
