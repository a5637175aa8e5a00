/// A field that was set in two places, neither knowing of the other.
public struct Conflict: Equatable, Codable, Sendable {
  public struct Choice: Equatable, Codable, Sendable {
    /// By the clock of the device that set it.
    public let time: Timestamp
    /// Nil where it is a secret that was left sealed.
    public let value: [UInt8]?
    /// What stands for a value that is not text: `removed`, or a file's size.
    public let note: String?

    /// The name of the device that set it, if that is known.
    public package(set) var device: String?

    package init(time: Timestamp, value: [UInt8]?, note: String?) {
      (self.time, self.value, self.note) = (time, value, note)
    }
  }

  /// The ``field`` of a locked folder that may hold conflicts. It has no choices.
  package static let lockedItems = "locked items"

  public let item: Item
  /// What people call it.
  public let field: String
  /// The one in use first.
  public let choices: [Choice]

  package init(item: Item, field: String, choices: [Choice]) {
    (self.item, self.field, self.choices) = (item, field, choices)
  }
}
