import CofferCredentials
import CofferSystem

/// The names under which a record keeps its values. Those that this version does not know are
/// carried along untouched.
enum Field {
  static let title: Name = "title"
  /// The id of the folder that holds the item; all zeros at the top.
  static let parent: Name = "parent"
  static let username: Name = "username"
  static let urls: Name = "urls"
  static let favorite: Name = "favorite"
  /// A file's bytes.
  static let content: Name = "content"
  /// The date that a folder had on disk.
  static let date: Name = "date"
  /// When an imported item was made, if that was before its first edit.
  static let created: Name = "created"
  /// In the vault's settings: the public half of the recovery phrase's key.
  static let recoveryKey: Name = "recovery-key"
  /// And a random stamp of the password that was set last, which says nothing of the password.
  static let password: Name = "password-stamp"

  /// A locked folder's ``FolderLock``.
  static let lock: Name = "lock"
  /// Those that it has had, by their keys' ids. Another device may have items under them.
  static let formerLock = Family("former-lock/")
  /// The id of the record in the other ledger that this one replaces.
  static let origin: Name = "origin"
  /// In an envelope: the sealed record, the id of its folder's key, and when it fades.
  static let body: Name = "body"
  static let folderKey: Name = "folder-key"
  static let fade: Name = "fade"

  /// The fields that say where a record is, not what it holds.
  static let placing = [title, parent, origin]

  /// Fields of which an item may have any number, each merged by itself.
  struct Family {
    private let prefix: ArraySlice<UInt8>

    init(_ prefix: String) { self.prefix = ArraySlice(prefix.utf8) }

    func callAsFunction(_ member: Name) -> Name { Name(prefix + member.bytes) }

    /// Which member `field` is, if it is one.
    func member(_ field: Name) -> Name? {
      field.bytes.prefix(prefix.count).compare(prefix) == 0
        ? Name(field.bytes.dropFirst(prefix.count)) : nil
    }
  }

  static let tag = Family("tag/")
  /// Passwords, notes, card numbers, keys and custom fields.
  static let secret = Family("field/")
  static let attachment = Family("attachment/")
  /// For each HOTP secret that the item has used, the counter of the next code; for each passkey
  /// that counts, its last signature's.
  static let counter = Family("counter/")

  static let otp = secret("otp")
  static let passkey = secret(Name(Passkey.field))

  /// What people call a field.
  static func label(_ field: Name) -> String {
    if let name = secret.member(field) { return name.text }
    if let name = attachment.member(field) { return "attachment \(name.text)" }
    if counter.member(field) != nil { return "counter" }
    if tag.member(field) != nil { return "tags" }
    if formerLock.member(field) != nil { return "former lock" }
    return field == parent ? "folder" : field.text
  }
}
