import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Changes an item. What it replaces stays in its history. Saving or removing a card's code ends one
/// that is held.
package struct EditItem: VaultRequest, WireRequest {
  package static let name = "item.edit"
  package static let policy = Policy.use

  private let path: ItemPath
  private var changes: [Change]
  /// Makes it device-only or fading too, or like any other again. Its history goes with it.
  private let keeping: Keeping?

  package init(_ path: ItemPath, _ changes: [Change], keeping: Keeping? = nil) {
    (self.path, self.changes, self.keeping) = (path, changes, keeping)
  }

  package func run(in vault: Vault) throws -> Item {
    try keeping == nil ? edit(in: vault) : vault.tellingOfSharing { try edit(in: vault) }
  }

  private func edit(in vault: Vault) throws -> Item {
    func present() throws -> Protection {
      try vault.catalog.read { try $0.tree.protection(of: $0.item(path).id) }
    }
    let before = keeping == nil ? nil : try present()
    let wanted = try keeping.flatMap { $0 == before?.keeping ? nil : try $0.protection(in: vault) }
    func side() throws -> Side { try (wanted ?? present()).side }
    let editor = Editor(vault: vault)
    var (id, endsHeldCode) = (Identifier.zero, false)
    let item = try editor.write(attaching: changes, for: side) { transaction, attachments in
      // These reach the files that share its tile.
      if case let pictureChanges = changes.compactMap(\.ofPicture), !pictureChanges.isEmpty {
        try transaction.change([transaction.snapshot.item(path)], by: pictureChanges)
      }
      let entry = try transaction.snapshot.item(path)
      let place = transaction.snapshot.exactPath(of: entry)
      var open = try transaction.snapshot.open(entry)
      id = entry.id
      let stored = sparing(heldCodeOf: open, in: vault)
      endsHeldCode = stored.endsHeldCode
      try editor.apply(
        stored.changes.filter { $0.ofPicture == nil }, attachments, to: &open, at: place)
      if open[Field.title] != open.record[Field.title],
        case let title = Name(open[Field.title]?.data ?? []),
        title != entry.title
      {
        let renamed = place.parent.appending(title)
        let username = entry.isAccount ? open[Field.username].map { Name($0.data) } : nil
        let others = transaction.snapshot.entries(at: renamed, .exact)
        if !transaction.snapshot.isOtherAccount(username, than: others) {
          try transaction.snapshot.requireFree(renamed, .exact)
        }
      }
      let record = open.isChanged ? open.finish(at: vault.now) : open.record
      let saved =
        try wanted.map { try transaction.keep(record, as: $0) }
        ?? (open.isChanged ? transaction.save(record) : entry)
      return try transaction.snapshot.describe(saved)
    }
    if before?.side == .shared, wanted?.side == .local {
      try Removal.madeDeviceOnly.tellOfCopies(in: vault)
    }
    if endsHeldCode { vault.state.codes.drop { $0 == id } }
    return vault.state.codes.holds(id) ? item.listingCode : item
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    try changes.resolvePaths(by: resolve)
  }

  /// The changes without one that removes a code which is only held, and so is not there to remove.
  private func sparing(heldCodeOf open: OpenRecord, in vault: Vault) -> (
    changes: [Change], endsHeldCode: Bool
  ) {
    guard vault.state.codes.holds(open.record.id) else { return (changes, false) }
    let isSaved = open[Field.secret(Name(FieldSpec.code.name))] != nil
    var endsHeldCode = false
    let stored = changes.filter { change in
      guard case .set(let field, let value) = change.action,
        open.field(named: field) == .sealed(.code)
      else { return true }
      endsHeldCode = true
      return isSaved || value != nil
    }
    return (stored, endsHeldCode)
  }
}
