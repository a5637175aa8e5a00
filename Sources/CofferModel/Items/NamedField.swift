/// What a person means by a field's name.
package enum NamedField: Equatable, Sendable {
  case id, path, type, title, username, url, urls, tags, favorite
  case sealed(FieldSpec)

  private static let open: [String: NamedField] = [
    "id": .id, "path": .path, "type": .type, "title": .title, "username": .username,
    "user": .username, "url": .url, "urls": .urls, "tag": .tags, "tags": .tags,
    "favorite": .favorite, "favourite": .favorite,
  ]

  /// A field that the item has by that very name comes first. After that, case does not matter.
  ///
  /// - Parameter name: Nil for the type's main field.
  package init(_ name: String?, type: ItemType, existing: [String]) {
    let name = name ?? type.mainField
    let lower = name.lowercased()
    if let own = existing.first(where: { $0 == name }) {
      self = .sealed(type.ownField(own) ?? FieldSpec(own))
    } else if let field = Self.open[lower] {
      self = field
    } else if let spec = type.fields.first(where: { $0.name == lower || $0.aliases.contains(lower) }
    ) {
      self = .sealed(spec)
    } else {
      self = .sealed(FieldSpec(existing.first { $0.lowercased() == lower } ?? name))
    }
  }

  /// The names, in lower case, that mean the same in every item, and so are no custom field's.
  package static var reservedNames: [String] { open.keys.sorted() }

  package var isGuarded: Bool { if case .sealed(let spec) = self { spec.isGuarded } else { false } }
}

extension Item {
  /// Whether this is a card, and a person who says `field` means its security code.
  package func isCode(_ field: String?) -> Bool {
    type == .card && NamedField(field, type: type, existing: fields) == .sealed(.code)
  }
}
