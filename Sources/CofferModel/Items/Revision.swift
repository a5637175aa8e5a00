/// A sealed field, opened.
public struct OpenField: Equatable, Codable, Sendable {
  public let name: String
  /// Nil where it was left sealed.
  public let value: [UInt8]?

  package init(name: String, value: [UInt8]?) { (self.name, self.value) = (name, value) }
}

/// An item as one change left it.
public struct Revision: Equatable, Codable, Sendable {
  /// From 1, the oldest.
  public let number: Int
  public package(set) var item: Item
  public let fields: [OpenField]
  /// What people call the fields that the change set.
  public let changed: [String]

  package init(number: Int, item: Item, fields: [OpenField], changed: [String]) {
    (self.number, self.item, self.fields, self.changed) = (number, item, fields, changed)
  }
}
