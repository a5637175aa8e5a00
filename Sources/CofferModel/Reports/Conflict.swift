import CofferSystem

/// A field that was set in two places, neither knowing of the other.
package struct Conflict: Equatable, Sendable {
  package struct Choice: Equatable, Sendable {
    /// By the clock of the device that set it.
    package let time: Timestamp
    /// Nil where it is a secret that was left sealed.
    package let value: [UInt8]?
    /// What stands for a value that is not text: `removed`, or a file's size.
    package let note: String?

    package init(time: Timestamp, value: [UInt8]?, note: String?) {
      (self.time, self.value, self.note) = (time, value, note)
    }
  }

  /// The ``field`` of a locked folder that may hold conflicts. It has no choices.
  package static let lockedItems = "locked items"

  package let item: Item
  /// What people call it.
  package let field: String
  /// The one in use first.
  package let choices: [Choice]

  package init(item: Item, field: String, choices: [Choice]) {
    (self.item, self.field, self.choices) = (item, field, choices)
  }
}

extension Conflict.Choice: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      time: try reader.value(), value: try Name?(from: &reader).map { Array($0.bytes) },
      note: try String?(from: &reader))
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(time, value.map { Name($0) }, note)
  }
}

extension Conflict: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(item: try reader.value(), field: try reader.value(), choices: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(item, field, choices) }
}
