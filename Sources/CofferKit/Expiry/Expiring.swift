import CofferCredentials
import CofferLedger
import CofferSystem

/// An item that has expired, or soon will.
package struct Expiring: Codable, Sendable {
  package let item: Item
  package let expiry: Expiry
  /// Zero on its last day, and less after that.
  package let daysLeft: Int

  /// Nil if there is time enough, or no expiry.
  init?(_ open: OpenRecord, at now: Instant, item: () throws -> Item) throws {
    guard let expiry = try open.expiry, case let daysLeft = expiry.daysLeft(at: now),
      daysLeft <= open.record.type.daysOfWarning
    else { return nil }
    (self.item, self.expiry, self.daysLeft) = (try item(), expiry, daysLeft)
  }
}

extension ItemType {
  fileprivate var daysOfWarning: Int {
    switch self {
    // Many countries want six months left on it, and a new one takes time.
    case .passport: 270
    case .licence, .identity: 90
    case .card: 60
    default: 30
    }
  }
}

extension OpenRecord {
  /// The type's own expiry, or else a custom date of that name. A secret field is never read as one.
  fileprivate var expiry: Expiry? {
    get throws {
      let spec = FieldSpec.expiry
      let name =
        record.type.ownField(spec.name) != nil
        ? Name(spec.name)
        : members(of: Field.kind).first { name in
          ([spec.name] + spec.aliases).contains(name.text.lowercased())
            && self[Field.kind(name)]?.data.elementsEqual(FieldKind.date.rawValue.utf8) == true
        }
      guard let name, let value = self[Field.secret(name)] else { return nil }
      return Expiry(parsing: try plaintext(of: value).text)
    }
  }
}
