import CofferSystem

/// An item from elsewhere, with its past, on its way into a vault.
package struct IncomingItem: Sendable {
  /// Stands for the bytes of a file, which travel apart from the item.
  package struct Content: Hashable, Sendable {
    package let size: Int
    /// Their SHA-256.
    package let hash: ByteString

    package init(size: Int, hash: ByteString) { (self.size, self.hash) = (size, hash) }
  }

  package struct File: Sendable {
    package let name: Name
    package let content: Content
    /// Nil for the time of the version that has it.
    package let date: Instant?

    package init(_ name: Name, _ content: Content, date: Instant? = nil) {
      self.name = name
      self.content = content
      self.date = date
    }
  }

  /// All that the item held at one time.
  package struct Version: Sendable {
    package var title: Name
    /// When it came to be so, if that is known.
    package var time: Instant?
    package var username: Name = ""
    package var urls: [Name] = []
    package var tags: [Name] = []
    package var isFavorite = false
    package var pictureValues: [PictureValue] = []
    /// Sealed under exactly these names, with exactly these bytes.
    package var fields: [(name: String, value: [UInt8])] = []
    /// For those of them that are custom fields, and not secret.
    package var kinds: [String: FieldKind] = [:]
    /// A file's own bytes. Its name does not count.
    package var content: File?
    package var attachments: [File] = []

    package init(title: Name) { self.title = title }

    /// Has the values that are as they were in `previous` take no memory of their own.
    package mutating func shareValues(with previous: Version) {
      for index in fields.indices where repeats(field: index, of: previous) {
        fields[index].value = previous.fields[index].value
      }
    }

    fileprivate func repeats(field index: Int, of previous: Version) -> Bool {
      index < previous.fields.count
        && ByteString(fields[index].value) == ByteString(previous.fields[index].value)
    }

    fileprivate var contents: [Content] {
      ((content.map { [$0] } ?? []) + attachments).map(\.content)
    }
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

  /// The oldest first, and the present one last.
  package var versions: [Version] { history + [current] }

  package var hasFiles: Bool { versions.contains { $0.content != nil || !$0.attachments.isEmpty } }

  /// The bytes of all its files, each once, in the order in which they travel.
  package var contents: [Content] { versions.flatMap(\.contents).withoutRepeats }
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
    let type: ItemType = try reader.value()
    var previous = Version(title: "")
    var versions = try reader.list { reader in
      previous = try Version(from: &reader, after: previous)
      return previous
    }
    guard let current = versions.popLast() else { throw Malformed() }
    self.init(type, current)
    (folder, history) = (try reader.value(), versions)
    created = (try reader.value() as Timestamp?)?.instant
    (isTrashed, keeping) = (try reader.value(), try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(type)
    var previous = Version(title: "")
    writer.list(versions) { writer, version in
      version.write(to: &writer, after: previous)
      previous = version
    }
    writer.values(folder, created.map(Timestamp.init), isTrashed, keeping)
  }
}

/// A field's value is left out if the version before has the same in that place.
extension IncomingItem.Version {
  fileprivate init(from reader: inout ByteReader, after previous: Self) throws {
    self.init(title: try reader.value())
    time = (try reader.value() as Timestamp?)?.instant
    (username, urls, tags) = (try reader.value(), try reader.value(), try reader.value())
    (isFavorite, pictureValues) = (try reader.value(), try reader.value())
    content = try reader.value() as IncomingItem.File?
    attachments = try reader.value()
    kinds = try reader.kinds()
    for index in 0..<(try reader.count()) {
      let (name, isRepeated) = (try reader.text(), try reader.flag())
      guard !isRepeated || index < previous.fields.count else { throw Malformed() }
      fields.append((name, isRepeated ? previous.fields[index].value : Array(try reader.blob())))
    }
  }

  fileprivate func write(to writer: inout ByteWriter, after previous: Self) {
    writer.values(
      title, time.map(Timestamp.init), username, urls, tags, isFavorite, pictureValues, content,
      attachments)
    writer.kinds(kinds)
    writer.list(Array(fields.indices)) { writer, index in
      let isRepeated = repeats(field: index, of: previous)
      writer.text(fields[index].name)
      writer.flag(isRepeated)
      if !isRepeated { writer.blob(fields[index].value) }
    }
  }
}

extension IncomingItem.File: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let name: Name = try reader.value()
    let content = IncomingItem.Content(size: try reader.number(), hash: try reader.value())
    self.init(name, content, date: (try reader.value() as Timestamp?)?.instant)
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(name)
    writer.number(content.size)
    writer.values(content.hash, date.map(Timestamp.init))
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
