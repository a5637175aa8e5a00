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
package enum Arrival: Equatable, Codable, Sendable {
  case imported
  /// The vault has it, or once had it in an item that has been changed since.
  case duplicate
  case failed(CofferError)
}

// An import can have a million of these, for which the coding that the compiler writes is too slow.

extension IncomingItem: Packed {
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
    writer.values(name, ByteString(bytes), date.map(Timestamp.init))
  }
}

extension Keeping: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let (isLocal, deadline): (Bool, Timestamp?) = (try reader.value(), try reader.value())
    self = deadline.map { .fading($0.instant) } ?? (isLocal ? .deviceOnly : .usual)
  }

  package func write(to writer: inout ByteWriter) {
    let deadline: Timestamp? = if case .fading(let time) = self { Timestamp(time) } else { nil }
    writer.values(self != .usual, deadline)
  }
}
