/// A sealed field, opened.
package struct OpenField: Equatable, Sendable {
  package let name: String
  /// Nil where it was left sealed.
  package let value: [UInt8]?

  package init(name: String, value: [UInt8]?) { (self.name, self.value) = (name, value) }
}

/// An item as one change left it.
package struct Revision: Equatable, Sendable {
  /// From 1, the oldest.
  package let number: Int
  package var item: Item
  package let fields: [OpenField]
  /// What people call the fields that the change set.
  package let changed: [String]

  package init(number: Int, item: Item, fields: [OpenField], changed: [String]) {
    (self.number, self.item, self.fields, self.changed) = (number, item, fields, changed)
  }
}
