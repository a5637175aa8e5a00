import CofferModel
import CofferSystem

/// The names under which a record keeps its values. Those that this version does not know are
/// carried along untouched.
package enum Field {
  package static let title: Name = "title"
  /// The id of the folder that holds the item; all zeros at the top.
  package static let parent: Name = "parent"
  package static let username: Name = "username"
  package static let urls: Name = "urls"
  package static let favorite: Name = "favorite"
  /// A file's bytes.
  package static let content: Name = "content"
  /// When the person says that a picture was taken, and when its sidecar does, as ISO 8601 has it.
  package static let taken: Name = "taken"
  package static let sidecarTaken: Name = "sidecar-taken"
  /// Where its sidecar says that it was taken: the latitude, a comma and the longitude.
  package static let position: Name = "position"
  /// The degrees by which the person has turned it.
  package static let turn: Name = "turn"
  /// The date that a folder had on disk.
  package static let date: Name = "date"
  /// When an imported item was made, if that was before its first edit.
  package static let created: Name = "created"
  /// A random id that is the same in all that one import added. The import's last edit sets it.
  package static let importMark: Name = "import"
  /// In the vault's settings: the public half of a recovery phrase's key, as format 1 keeps it.
  package static let recoveryKey: Name = "recovery-key"
  /// And a random stamp of the password that was set last, which says nothing of the password.
  package static let password: Name = "password-stamp"
  /// And a random stamp that is new each time that all mirrors are suspended and all phones unpaired.
  package static let outsideStamp: Name = "outside-stamp"

  /// The id of a locked folder's key.
  package static let lock: Name = "lock"
  /// In a key's record: a ``FolderWrap``, and the id of the folder that the key locks or locked.
  package static let wrap: Name = "wrap"
  package static let home: Name = "folder"
  /// And the keys that have replaced it, and the first of those that it descends from.
  package static let successor: Name = "successor"
  package static let firstKey: Name = "first-key"

  /// The fields that say where a record is, not what it holds.
  package static let placing = [title, parent]

  /// Fields of which an item may have any number, each merged by itself.
  package struct Family: Sendable {
    private let prefix: ArraySlice<UInt8>

    init(_ prefix: String) { self.prefix = ArraySlice(prefix.utf8) }

    package func callAsFunction(_ member: Name) -> Name { Name(prefix + member.bytes) }

    /// Which member `field` is, if it is one.
    package func member(_ field: Name) -> Name? {
      field.bytes.prefix(prefix.count).compare(prefix) == 0
        ? Name(field.bytes.dropFirst(prefix.count)) : nil
    }
  }

  package static let tag = Family("tag/")
  /// The albums that a picture is in, and those whose cover it has been made. The latest to be made so is.
  package static let album = Family("album/")
  package static let cover = Family("cover/")
  /// Passwords, notes, card numbers, keys and custom fields.
  package static let secret = Family("field/")
  /// For a custom field that is not secret: its ``FieldKind``.
  package static let kind = Family("kind/")
  package static let attachment = Family("attachment/")
  /// For each HOTP secret that the item has used, the counter of the next code; for each passkey
  /// that counts, its last signature's.
  package static let counter = Family("counter/")

  /// In the vault's settings: the grant of each recovery phrase.
  package static let phrase = Family("phrase/")
  /// And a ``Share`` for each mirror that any device keeps.
  package static let share = Family("share/")
  /// And for each database that has ceased to be mirrored, the ``Share/next`` of its last share.
  package static let nextShare = Family("next-share/")
  /// And a mark of each password that a mirror has given up.
  package static let retiredSecret = Family("retired-secret/")
  /// Beside a mirror's aliases: a mark of each edit of another device that was taken from the file.
  package static let givenUp = Family("given-up/")

  package static let otp = secret("otp")

  /// Whether it holds what a person or a sidecar has said of a picture.
  package static func isOfPicture(_ field: Name) -> Bool {
    [taken, sidecarTaken, position, turn].contains(field)
      || (album.member(field) ?? cover.member(field)) != nil
  }

  /// What people call a field.
  package static func label(_ field: Name) -> String {
    if let name = secret.member(field) { return name.text }
    if let name = attachment.member(field) { return "attachment \(name.text)" }
    if let name = kind.member(field) { return "kind of \(name.text)" }
    if counter.member(field) != nil { return "counter" }
    if tag.member(field) != nil { return "tags" }
    if album.member(field) != nil { return "albums" }
    if cover.member(field) != nil { return "album cover" }
    return field == parent ? "folder" : field.text
  }
}

/// The URLs in an item's ``Field/urls``.
package func urls(in value: Value?) -> [ByteString] {
  var reader = ByteReader(value?.data ?? [])
  return (try? reader.list()) ?? []
}

extension Record {
  /// How to treat one of its sealed fields. A kind that this version does not know is masked.
  package func spec(of field: Name) -> FieldSpec {
    let kind = self[Field.kind(field)].flatMap { FieldKind(rawValue: $0.data.text) }
    return type.ownField(field.text) ?? FieldSpec(field.text, kind ?? .secret)
  }
}
