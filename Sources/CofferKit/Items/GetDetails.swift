import CofferCatalog
import CofferLedger

/// An item as it is now, with its fields. A guarded field takes a proof.
package struct GetDetails: VaultRequest, WireRequest {
  package static let name = "item.details"
  package static let policy = Policy.use

  private let path: ItemPath
  /// Whether to open the masked fields too.
  private let reveal: Bool

  package init(of path: ItemPath, reveal: Bool) {
    (self.path, self.reveal) = (path, reveal)
  }

  package func run(in vault: Vault) throws -> Revision {
    try vault.catalog.readLeast(for: path) { snapshot in
      let entry = try snapshot.target(path)[0]
      let open = try vault.storage.open(entry)
      let number = open.record.versionCount
      let folder = snapshot.tree.path(of: entry).parent
      var revision = try reading("'\(path)'") {
        try Revision(
          open, number: number, since: open.record.lastVersion, in: folder, reveal: reveal)
      }
      revision.item = try snapshot.describe(entry)
      if revision.revealsGuardedField { try vault.assurance.requireProof(toReveal: path) }
      guard let held = vault.state.codes[entry.id] else { return revision }
      let code = OpenField(name: FieldSpec.code.name, value: reveal ? held : nil)
      let fields = revision.fields.filter { $0.name != code.name } + [code]
      return Revision(
        number: number, item: revision.item.listingCode,
        fields: fields.sorted { $0.name < $1.name }, changed: revision.changed)
    }
  }
}
