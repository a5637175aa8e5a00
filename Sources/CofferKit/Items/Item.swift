import CofferCrypto
import CofferSystem

/// What can be told of an item or a folder without opening its secrets.
public struct Item: Equatable, Sendable {
  /// A file's content, or an attachment.
  public struct File: Equatable, Sendable {
    package let fileName: Name
    public let size: Int
    /// The modification time that it had when it was stored.
    public let date: Timestamp

    public var name: String { fileName.text }
  }

  /// It stays the same when the item is moved or renamed, unless what protects it changes.
  public let id: String
  public let path: ItemPath
  public let type: ItemType
  public let created: Timestamp
  public let modified: Timestamp
  /// When it went to the trash, if it is there.
  public internal(set) var trashed: Timestamp?
  public internal(set) var username: String?
  public internal(set) var urls: [String] = []
  public internal(set) var tags: [String] = []
  public internal(set) var isFavorite = false
  /// The names of its sealed fields. ``Vault/value(of:in:)`` opens one.
  public internal(set) var fields: [String] = []
  /// Its content, if it is a file.
  public internal(set) var content: File?
  public internal(set) var attachments: [File] = []
  /// The fields that were changed in two places at once. `coffer conflicts` shows each value.
  public internal(set) var conflicts: [String] = []
  /// Whether it opens only with this device's key. Every fading item does.
  public internal(set) var isDeviceOnly = false
  /// When it destroys itself.
  public internal(set) var fades: Timestamp?
  /// Whether it is a folder with a password of its own.
  public internal(set) var isProtected = false
  /// Whether it is such a folder, and what it holds is out of sight.
  public internal(set) var isLocked = false
  /// If it is a file that has been found to be a picture or a film.
  package internal(set) var media: Media?
}

extension Item {
  init(_ open: OpenRecord, at path: ItemPath) throws {
    let record = open.record
    let changes = record.edits.filter { !$0.values.isEmpty }
    let created = try record[Field.created].map { try Timestamp(decoding: $0.data) }
    self.init(
      id: record.id.description, path: path, type: record.type,
      created: created ?? Timestamp(changes.first?.time ?? Instant(seconds: 0)),
      modified: Timestamp(changes.last?.time ?? Instant(seconds: 0)))
    func file(_ name: Name, _ value: Value) throws -> File {
      let (reference, stream) = try record.file(in: value)
      return File(fileName: name, size: stream.size, date: Timestamp(reference.date))
    }
    for value in record.values {
      if value.field == Field.username {
        username = Name(value.data).text
      } else if value.field == Field.urls {
        urls = CofferKit.urls(in: value).map(\.text)
      } else if value.field == Field.favorite {
        isFavorite = true
      } else if value.field == Field.content {
        content = try file(path.names.last ?? "", value)
      } else if let name = Field.secret.member(value.field) {
        fields.append(name.text)
      } else if let name = Field.tag.member(value.field) {
        tags.append(name.text)
      } else if let name = Field.attachment.member(value.field) {
        attachments.append(try file(name, value))
      }
    }
    media = Entry.Shot(record).map { Media(facts: $0.facts) }
    conflicts = open.conflicts.map(Field.label)
  }
}
