import CofferCatalog
import CofferLedger

/// Tells whether what was listed before may be out of date. It reads no item, and waits for no writer.
package struct GetStamp: VaultRequest, WireRequest {
  package static let name = "list.stamp"
  package static let policy = Policy.passive

  /// Neither part means anything but by being the same as before, or not.
  package struct Reply: Codable, Sendable {
    package let commits: String
    package let openFolders: String
  }

  package init() {}

  package func run(in vault: Vault) throws -> Reply {
    let catalog = vault.catalog
    let roots = try catalog.knownStorages.flatMap { try $0.findRoots() }
    return Reply(
      commits: roots.map(\.name.description).sorted().joined(),
      openFolders: catalog.openKeys.keys.map(\.description).sorted().joined()
        + "\(catalog.closings)")
  }
}
