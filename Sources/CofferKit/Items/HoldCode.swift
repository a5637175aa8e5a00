import CofferCatalog

/// Keeps a card's security code in memory alone, until the vault locks. It shows in place of the
/// card's `code` field.
package struct HoldCode: VaultRequest, WireRequest {
  package static let name = "item.hold-code"
  package static let policy = Policy.use

  private let code: [UInt8]
  private let path: ItemPath

  package init(_ code: [UInt8], for path: ItemPath) {
    (self.code, self.path) = (code, path)
  }

  package func run(in vault: Vault) throws -> Item {
    let (id, card) = try vault.catalog.read { snapshot in
      let entry = try snapshot.target(path)[0]
      return (entry.id, try snapshot.describe(entry))
    }
    guard card.type == .card else { throw CofferError.notACardCode }
    guard (1...Self.sizeLimit).contains(code.count) else {
      throw CofferError(
        .invalid, "A security code has 1 to \(Self.sizeLimit) bytes. Check what was given.")
    }
    if card.fields.contains(FieldSpec.code.name) {
      vault.monitor.tell(
        "The card has a saved code too. That stays in the store, and shows again after the lock.")
    }
    vault.state.codes.hold(code, for: id)
    return card.listingCode
  }

  package static let sizeLimit = 32
}

extension CofferError {
  package static let notACardCode = CofferError(
    .invalid, "Only a card's security code can be kept until the lock.", remedy: .nameCardCode)
}
