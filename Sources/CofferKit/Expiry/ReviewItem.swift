import CofferCatalog
import CofferCredentials
import CofferLedger
import CofferSystem

/// What is worth saying about a card or a document, beside its fields.
package struct ReviewItem: VaultRequest, WireRequest {
  package struct Review: Codable, Sendable {
    package let expiring: Expiring?
    /// By the name of the field that looks wrong.
    package let doubts: [String: Message]
    /// What a card's number tells without being revealed.
    package let brand: String?
    package let lastFour: String?
  }

  package static let name = "item.review"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(_ path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Review {
    try vault.catalog.read { snapshot in
      let entry = try snapshot.item(path)
      let open = try snapshot.open(entry)
      func text(of field: String) throws -> String? {
        try open[Field.secret(Name(field))].map { try open.plaintext(of: $0).text }
      }
      return try reading("'\(path)'") {
        var doubts: [String: Message] = [:]
        for field in entry.type.checkedFields {
          doubts[field] = try text(of: field).flatMap {
            entry.type.doubt(about: $0, as: field, at: vault.now)
          }
        }
        let number = entry.type == .card ? try text(of: "number").map(CardNumber.init) : nil
        return Review(
          expiring: try Expiring(open, at: vault.now) { try snapshot.describe(entry) },
          doubts: doubts, brand: number?.brand, lastFour: number?.lastFour)
      }
    }
  }
}
