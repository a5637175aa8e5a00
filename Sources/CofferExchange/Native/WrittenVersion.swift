import CofferModel
import CofferSystem

/// One version of an item of Coffer's own export, whose files may stand in a later one.
struct WrittenVersion {
  struct File {
    /// Nil for the item's content.
    let name: Name?
    let date: Instant?
    let bytes: WrittenObject.Bytes
  }

  let withoutFiles: IncomingItem.Version
  let files: [File]

  /// - Parameter previous: The export repeats every value in every version. Those that have not
  ///   changed share their memory with this one's.
  init(_ object: WrittenObject, after previous: WrittenVersion?) throws {
    let json = object.json
    var version = IncomingItem.Version(title: ItemPath(json["path"].text ?? "").names.last ?? "")
    (version.time, version.isFavorite) = (json["modified"].date, json["favorite"].isTrue)
    if !json["username"].isNull { version.username = Name(try Self.bytes(json["username"])) }
    (version.urls, version.tags) = (try Self.names(json["urls"]), try Self.names(json["tags"]))
    version.fields = try json["fields"].members.map { ($0.key, try Self.bytes($0.value)) }
    version.pictureValues = try json["picture"].members.map {
      PictureValue(field: Name($0.key), value: Name(try Self.bytes($0.value)))
    }
    for (name, kind) in json["kinds"].members {
      version.kinds[name] = FieldKind(rawValue: kind.text ?? "")
    }
    if let previous { version.shareValues(with: previous.withoutFiles) }
    withoutFiles = version
    files =
      try (json["size"].isNull ? [] : [Self.file(object, named: nil)])
      + object.attachments.map { try Self.file($0, named: Name(Self.bytes($0.json["name"]))) }
  }

  private static func file(_ object: WrittenObject, named name: Name?) throws -> File {
    switch object.bytes {
    case .given(let payload) where payload.content.size != object.json["size"].int: fallthrough
    case .damaged: throw CofferError.damagedFile("A file in it is damaged.")
    default: return File(name: name, date: object.json["date"].date, bytes: object.bytes)
    }
  }

  private static func names(_ list: JSON) throws -> [Name] {
    try list.elements.filter { !$0.isNull }.map { Name(try bytes($0)) }.filter { $0 != "" }
      .withoutRepeats
  }

  /// The reverse of `JSON(exactly:)`.
  private static func bytes(_ json: JSON) throws -> [UInt8] {
    guard
      let bytes = json.text.map({ Array($0.utf8) })
        ?? json["base64"].text.flatMap([UInt8].init(base64:))
    else { throw CofferError.damagedFile("A field has no value.") }
    return bytes
  }
}
