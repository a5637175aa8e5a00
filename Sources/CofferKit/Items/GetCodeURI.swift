import CofferCatalog

/// The URI that sets up an authenticator for an item's codes.
package struct GetCodeURI: VaultRequest, WireRequest {
  package static let name = "code.uri"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(of path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> String {
    try vault.catalog.read { snapshot in
      let entry = try snapshot.item(path)
      return try vault.storage.open(entry).oneTimeCode(at: path)
        .named(after: snapshot.describe(entry)).uri
    }
  }
}
