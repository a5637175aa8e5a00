import CofferSystem

/// What can be told of an item or a folder without opening its secrets.
public struct Item: Equatable, Codable, Sendable {
  /// A file's content, or an attachment.
  public struct File: Equatable, Codable, Sendable {
    package let fileName: Name
    public let size: Int
    /// The modification time that it had when it was stored.
    public let date: Timestamp

    public var name: String { fileName.text }

    package init(fileName: Name, size: Int, date: Timestamp) {
      (self.fileName, self.size, self.date) = (fileName, size, date)
    }
  }

  /// It stays the same when the item is moved or renamed, or what protects it changes.
  public let id: String
  public package(set) var path: ItemPath
  public let type: ItemType
  public let created: Timestamp
  public let modified: Timestamp
  /// When it went to the trash, if it is there.
  public package(set) var trashed: Timestamp?
  /// Its user name, URLs and tags as they are stored, which need not be UTF-8.
  package var exactUsername: Name?
  package var exactURLs: [Name] = []
  package var exactTags: [Name] = []
  public package(set) var isFavorite = false
  /// The names of its sealed fields. ``Vault/value(of:in:)`` opens one.
  public package(set) var fields: [String] = []
  /// Those of its custom fields that are not secret. ``kind(of:)`` answers for any field.
  package var customKinds: [String: FieldKind] = [:]
  /// Its content, if it is a file.
  public package(set) var content: File?
  public package(set) var attachments: [File] = []
  /// The fields that were changed in two places at once. ``Vault/conflicts(reveal:)`` has each value.
  public package(set) var conflicts: [String] = []
  /// Whether it opens only with this device's key. Every fading item does.
  public package(set) var isDeviceOnly = false
  /// When it destroys itself.
  public package(set) var fades: Timestamp?
  /// Whether it is a folder with a password of its own.
  public package(set) var isProtected = false
  /// Whether it is such a folder, and what it holds is out of sight.
  public package(set) var isLocked = false
  /// Whether it is, or is in, a folder that a mirror shares.
  public package(set) var isShared = false
  /// If it is a file that has been found to be a picture or a film.
  package var media: Media?
  package var pictureValues: [PictureValue] = []
  /// When this device erases it, if it is in the trash.
  public package(set) var expires: Timestamp?
  /// Why this device alone keeps it, if it is in this device's own trash.
  package var keptBecause: Removal?

  public var username: String? { exactUsername?.text }
  public var urls: [String] { exactURLs.map(\.text) }
  public var tags: [String] { exactTags.map(\.text) }
}

extension Item {
  package init(id: String, path: ItemPath, type: ItemType, created: Timestamp, modified: Timestamp)
  {
    (self.id, self.path, self.type) = (id, path, type)
    (self.created, self.modified) = (created, modified)
  }
}

/// What another device did to an item, that would have taken it from this one.
package enum Removal: UInt8, Codable, Sendable {
  case purged, madeDeviceOnly, madeFading
  /// It is under a folder's password that has not been given on this device.
  case locked
  /// Its files were encrypted anew, and have not arrived in that form.
  case contentPending
  /// Its earlier values were erased.
  case forgotten

  package var phrase: String {
    switch self {
    case .purged: "purged on another device"
    case .madeDeviceOnly: "made device-only on another device"
    case .madeFading: "made to fade on another device"
    case .locked: "locked under a password that this device has not seen"
    case .contentPending: "encrypted anew on another device, and not yet here in that form"
    case .forgotten: "as it was before another device forgot its history"
    }
  }
}

extension [Item] {
  package var sortedByPath: [Item] {
    let keys = map {
      ByteString(Swift.Array($0.path.spelledOut.names.map(\.bytes).joined(separator: [0])).folded)
    }
    return indices.sorted { keys[$0] != keys[$1] ? keys[$0] < keys[$1] : self[$0].id < self[$1].id }
      .map { self[$0] }
  }
}
