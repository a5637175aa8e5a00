import CofferCatalog

/// One field's exact bytes. A guarded field takes a proof.
package struct GetValue: VaultRequest, WireRequest {
  package static let name = "item.value"
  package static let policy = Policy.use

  /// Nil for the main one.
  private let field: String?
  private let path: ItemPath

  package init(of field: String?, in path: ItemPath) {
    (self.field, self.path) = (field, path)
  }

  package func run(in vault: Vault) throws -> [UInt8] {
    try vault.catalog.readLeast(for: path) { snapshot in
      let entry = try snapshot.item(path)
      let open = try vault.storage.open(entry)
      let named = open.field(named: field)
      if named == .sealed(.code), let held = vault.state.codes[entry.id] { return held }
      let value = try open.value(named: field, at: snapshot.exactPath(of: entry))
      if named.isGuarded { try vault.assurance.requireProof(toReveal: path) }
      return value
    }
  }
}
