// Showing a field that is kept outside the vault, as the agent keeps a card's security code.

extension Item {
  /// Whether this is a card, and a person who says `field` means its security code.
  package func isCode(_ field: String?) -> Bool {
    type == .card && NamedField(field, type: type, existing: fields) == .sealed(.code)
  }

  /// The item with one more field.
  package func listing(_ field: FieldKind) -> Item {
    var item = self
    if !fields.contains(field.name) { item.fields = (fields + [field.name]).sorted() }
    return item
  }
}

extension Revision {
  /// The revision with `value` in a field, or with that field masked if it is nil.
  package func showing(_ field: FieldKind, as value: [UInt8]?) -> Revision {
    let all = fields.filter { $0.name != field.name } + [OpenField(name: field.name, value: value)]
    return Revision(
      number: number, item: item.listing(field), fields: all.sorted { $0.name < $1.name },
      changed: changed)
  }
}
