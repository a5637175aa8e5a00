import CofferModel
import CofferSystem

extension ImportFormat {
  /// What ``ExportFormat/json`` writes. It is read an item at a time, and so may have any size.
  static let coffer = ImportFormat("coffer") { file in
    file.start.first == UInt8(ascii: "[") && (try? isOwnExport(file.markup())) == true
  } read: { file, importer in
    let text = try file.markup()
    var (reader, count) = (JSONReader(text.stream(), of: text), 0)
    guard try reader.isAt("[") else {
      _ = try file.json()
      throw CofferError.notThatFormat
    }
    try reader.elements { reader in
      let item = try WrittenItem(from: &reader, in: text)
      count += 1
      try importer.item("item \(count)", titled: item.title, item.resolved)
    }
    try reader.requireEnd()
  }

  /// Whether the array is empty, or an object in it has a path and fields. It reads no further.
  private static func isOwnExport(_ text: UTF8Text) throws -> Bool {
    struct Found: Error {}
    var (reader, isEmpty) = (JSONReader(text.stream(), of: text), true)
    do {
      try reader.elements { reader in
        isEmpty = false
        guard try reader.isAt("{") else { return try reader.skipValue() }
        var (hasPath, hasFields) = (false, false)
        try reader.members { key, reader in
          if key == "path" { hasPath = try reader.isAt("\"") }
          if key == "fields" { hasFields = try reader.isAt("{") }
          if hasPath && hasFields { throw Found() }
          try reader.skipValue()
        }
      }
    } catch is Found { return true }
    try reader.requireEnd()
    return isEmpty
  }
}

/// An item as the export has it, where a file's bytes stand once: in the last version that has them.
private struct WrittenItem {
  private let json: JSON
  /// The oldest first, and the present one last.
  private var versions: [Result<WrittenVersion, any Error>] = []

  var title: String? { json["title"].text }

  /// Throws only if the text is not JSON.
  init(from reader: inout JSONReader, in text: UTF8Text) throws {
    var versions: [Result<WrittenVersion, any Error>] = []
    func add(_ object: WrittenObject) {
      versions.append(Result { try WrittenVersion(object, after: try? versions.last?.get()) })
    }
    let object = try WrittenObject(from: &reader, in: text, history: add)
    add(object)
    (json, self.versions) = (object.json, versions)
  }

  func resolved() throws -> Importer.Reading {
    guard let path = json["path"].text.map({ ItemPath($0) }), let type = json["type"].text else {
      throw CofferError.damagedFile("It has no path or no type.")
    }
    var files = FileFinder()
    var all = Array(try versions.reversed().map { try files.fill($0.get()) }.reversed())
    var item = IncomingItem(ItemType(rawValue: type), all.removeLast())
    guard item.type != .file || item.current.content != nil else {
      throw CofferError(
        .invalid, "The file's bytes are not in the export.", remedy: .exportWithFiles)
    }
    (item.folder, item.history) = (path.parent.names, all)
    (item.created, item.isTrashed) = (json["created"].date, !json["trashed"].isNull)
    item.keeping =
      json["fades"].date.map { .fading($0) } ?? (json["deviceOnly"].isTrue ? .deviceOnly : .usual)
    var warnings = files.missing.withoutRepeats.map { name -> Message in
      let what = name.map { "the attachment '\($0.bytes.printable)'" } ?? "an old version"
      return "The export names \(what), but does not hold the file itself."
    }
    if json["protected"].isTrue {
      warnings.append(
        Message(
          "This folder had a password of its own, which an export does not keep.",
          remedy: .protectFolderAgain))
    }
    return (item, files.payloads, warnings)
  }
}

/// Gives versions their files, from the newest back.
private struct FileFinder {
  private(set) var payloads: [Payload] = []
  /// Nil names the item's content.
  private(set) var missing: [Name?] = []
  private var later: [Name?: IncomingItem.File] = [:]

  mutating func fill(_ written: WrittenVersion) -> IncomingItem.Version {
    var version = written.withoutFiles
    for file in written.files {
      switch file.bytes {
      case .given(let payload):
        payloads.append(payload)
        later[file.name] = IncomingItem.File(file.name ?? "", payload.content, date: file.date)
      case .lost, .damaged: later[file.name] = nil
      case .unstated: break
      }
      guard let found = later[file.name] else {
        missing.append(file.name)
        continue
      }
      if file.name == nil { version.content = found } else { version.attachments.append(found) }
    }
    return version
  }
}
