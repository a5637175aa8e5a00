/// A sealed field, opened.
package struct OpenField: Equatable, Sendable {
  package let name: String
  /// Nil where it was left sealed.
  package let value: [UInt8]?
}

/// An item as one change left it.
package struct Revision: Equatable, Sendable {
  /// From 1, the oldest.
  package let number: Int
  package var item: Item
  package let fields: [OpenField]
  /// What people call the fields that the change set.
  package let changed: [String]
}

extension Revision {
  /// - Parameter reveal: Whether to open the masked fields too.
  init(_ open: OpenRecord, number: Int, in folder: ItemPath, reveal: Bool) throws {
    let record = open.record
    let item = try Item(open, at: folder.appending(Name(record[Field.title]?.data ?? [])))
    let fields = try record.values.compactMap { value -> OpenField? in
      guard let name = Field.secret.member(value.field)?.text else { return nil }
      let isShown = reveal || !record.type.kind(of: name).isMasked
      return OpenField(name: name, value: isShown ? try open.shownText(of: value) : nil)
    }
    var changed: [String] = []
    for value in record.edits.last(where: { !$0.values.isEmpty })?.values ?? []
    where value.field != Field.created {
      if !changed.contains(Field.label(value.field)) { changed.append(Field.label(value.field)) }
    }
    self.init(number: number, item: item, fields: fields, changed: changed)
  }
}
