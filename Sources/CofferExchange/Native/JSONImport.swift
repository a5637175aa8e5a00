import CofferModel
import CofferSystem

extension ImportFormat {
  /// What ``ExportFormat/json`` writes.
  static let coffer = ImportFormat("coffer") { file in
    guard let items = file.outline.array else { return false }
    return items.isEmpty || items.contains { $0["path"].text != nil && $0["fields"].isObject }
  } read: { file, importer in
    guard let items = try file.json().array else { throw CofferError.notThatFormat }
    for (index, json) in items.enumerated() {
      try importer.item("item \(index + 1)", titled: json["title"].text) {
        var reader = ItemReader()
        return (try reader.item(json), reader.warnings)
      }
    }
  }
}

private struct ItemReader {
  private(set) var warnings: [Message] = []
  /// A file's bytes stand once, in the last revision that has them. Nil names the item's content.
  private var later: [Name?: IncomingItem.File] = [:]

  mutating func item(_ json: JSON) throws -> IncomingItem {
    guard let path = json["path"].text.map({ ItemPath($0) }), let type = json["type"].text else {
      throw CofferError.damagedFile("It has no path or no type.")
    }
    var item = IncomingItem(ItemType(rawValue: type), try version(json))
    guard item.type != .file || item.current.content != nil else {
      throw CofferError(
        .invalid, "The file's bytes are not in the export.", remedy: .exportWithFiles)
    }
    item.folder = path.parent.names
    item.history = try json["history"].elements.reversed().map { try version($0) }.reversed()
    (item.created, item.isTrashed) = (json["created"].date, !json["trashed"].isNull)
    item.keeping =
      json["fades"].date.map { .fading($0) } ?? (json["deviceOnly"].isTrue ? .deviceOnly : .usual)
    if json["protected"].isTrue {
      warnings.append(Message("It was a locked folder.", remedy: .protectFolderAgain))
    }
    return item
  }

  private mutating func version(_ json: JSON) throws -> IncomingItem.Version {
    var version = IncomingItem.Version(title: ItemPath(json["path"].text ?? "").names.last ?? "")
    (version.time, version.username) = (json["modified"].date, json["username"].text ?? "")
    (version.urls, version.tags) = (json["urls"].texts.withoutRepeats, json["tags"].texts)
    version.isFavorite = json["favorite"].isTrue
    version.fields = try json["fields"].members.map { ($0.key, try Self.bytes($0.value)) }
    if !json["size"].isNull { version.content = try file(json, named: nil) }
    version.attachments = try json["attachments"].elements.compactMap {
      try file($0, named: Name(Self.bytes($0["name"])))
    }
    return version
  }

  private mutating func file(_ json: JSON, named name: Name?) throws -> IncomingItem.File? {
    if !json.members.contains(where: { $0.key == "content" }), let same = later[name] {
      return same
    }
    guard let text = json["content"].text else {
      let what = name.map { "the attachment '\($0.bytes.printable)'" } ?? "an old version"
      let warning: Message = "The bytes of \(what) are not in the export."
      if !warnings.contains(warning) { warnings.append(warning) }
      return nil
    }
    guard let bytes = [UInt8](base64: text), bytes.count == json["size"].int else {
      throw CofferError.damagedFile("A file in it is damaged.")
    }
    later[name] = IncomingItem.File(name ?? "", bytes[...], date: json["date"].date)
    return later[name]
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
