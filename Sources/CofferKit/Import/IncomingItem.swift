import CofferLedger
import CofferSystem

/// An item from elsewhere, with its past, on its way into a vault.
package struct IncomingItem: Sendable {
  package struct File: Sendable {
    package let name: Name
    package let bytes: ArraySlice<UInt8>
    /// Nil for the time of the version that has it.
    package let date: Instant?

    package init(_ name: Name, _ bytes: ArraySlice<UInt8>, date: Instant? = nil) {
      self.name = name
      self.bytes = bytes
      self.date = date
    }
  }

  /// All that the item held at one time.
  package struct Version: Sendable {
    package var title: Name
    /// When it came to be so, if that is known.
    package var time: Instant?
    package var username = ""
    package var urls: [String] = []
    package var tags: [String] = []
    package var isFavorite = false
    /// Sealed under exactly these names, with exactly these bytes.
    package var fields: [(name: String, value: [UInt8])] = []
    /// A file's own bytes. Its name does not count.
    package var content: File?
    package var attachments: [File] = []

    package init(title: Name) { self.title = title }
  }

  package var type: ItemType
  package var folder: [Name] = []
  package var current: Version
  /// Oldest first.
  package var history: [Version] = []
  package var created: Instant?
  package var isTrashed = false
  package var keeping = Keeping.usual

  package init(_ type: ItemType, _ current: Version) {
    self.type = type
    self.current = current
  }

  package var path: ItemPath { ItemPath(names: folder + [current.title]) }
}

/// What became of an ``IncomingItem``.
package enum Arrival: Equatable, Sendable {
  case imported
  /// The vault has it, or once had it in an item that has been changed since.
  case duplicate
  case failed(CofferError)
}

extension IncomingItem.Version {
  /// Each file, with the field that is to name it.
  var files: [(field: Name, file: IncomingItem.File)] {
    (content.map { [(Field.content, $0)] } ?? [])
      + attachments.map { (Field.attachment($0.name), $0) }
  }
}

// MARK: Crossing to the agent

extension IncomingItem: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(try reader.value(), try reader.value())
    (folder, history) = (try reader.value(), try reader.value())
    created = (try reader.value() as Timestamp?)?.instant
    (isTrashed, keeping) = (try reader.value(), try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(type, current, folder, history, created.map(Timestamp.init), isTrashed, keeping)
  }
}

extension IncomingItem.Version: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(title: try reader.value())
    time = (try reader.value() as Timestamp?)?.instant
    (username, urls, tags) = (try reader.value(), try reader.value(), try reader.value())
    isFavorite = try reader.value()
    content = try reader.value() as IncomingItem.File?
    attachments = try reader.value()
    fields = try reader.list { (try $0.text(), Array(try $0.blob())) }
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(
      title, time.map(Timestamp.init), username, urls, tags, isFavorite, content, attachments)
    writer.list(fields) { writer, field in
      writer.text(field.name)
      writer.blob(field.value)
    }
  }
}

extension IncomingItem.File: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      try reader.value(), try reader.blob(), date: (try reader.value() as Timestamp?)?.instant)
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(name, Name(bytes), date.map(Timestamp.init))
  }
}

extension Arrival: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let (isNew, error): (Bool, CofferError?) = (try reader.value(), try reader.value())
    self = error.map(Arrival.failed) ?? (isNew ? .imported : .duplicate)
  }

  package func write(to writer: inout ByteWriter) {
    let error: CofferError? = if case .failed(let error) = self { error } else { nil }
    writer.values(self == .imported, error)
  }
}
