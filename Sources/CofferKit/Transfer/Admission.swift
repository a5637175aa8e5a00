import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Makes records of incoming items.
struct Admission {
  let contentWriter: ContentWriter
  let now: Instant
  /// All that has been stored.
  private(set) var files: [StoredFile] = []
  private var folders: [[Name]: Identifier] = [:]

  init(contentWriter: ContentWriter, now: Instant) {
    self.contentWriter = contentWriter
    self.now = now
  }

  mutating func add(
    _ item: IncomingItem, keeping protection: Protection, to transaction: inout Transaction
  )
    throws
  {
    if item.type == .folder && !item.isTrashed {
      _ = try folder(item.path.names, in: &transaction)
      return
    }
    let parent = try folder(item.folder, in: &transaction)
    var record = Record(id: .random(), type: item.type)
    var stored: [(bytes: ByteString, file: StoredFile)] = []
    for version in item.history + [item.current] {
      let isFirst = record.edits.isEmpty
      let time = version.time ?? (isFirst ? item.created : nil) ?? now
      var open = transaction.snapshot.open(record)
      open.set(Field.title, open: version.title.bytes)
      if isFirst {
        open.set(Field.parent, open: parent.encoded)
        if let created = item.created, created != time {
          open.set(Field.created, open: Timestamp(created).encoded)
        }
      }
      var kept = try open.set(version)
      for (field, file) in version.files {
        kept.append(field)
        // A file that a version leaves as it was is stored once.
        let known = stored.first { $0.bytes == ByteString(file.bytes) }?.file
        if let known, try open[field].map(open.file)?.stream.id == known.stream.id { continue }
        let new =
          try known
          ?? contentWriter.take(
            date: file.date ?? time, for: protection.side, from: source(of: file.bytes))
        if known == nil, !item.history.isEmpty { stored.append((ByteString(file.bytes), new)) }
        files.append(new)
        try open.set(field, file: new)
      }
      if !isFirst {
        let staying = Set(kept + Field.placing + [Field.created])
        for field in record.fields where !staying.contains(field) { open.clear(field) }
      }
      if open.isChanged { record = open.finish(at: time) }
    }
    // The trash's thirty days start now, however long ago the other program deleted it.
    if item.isTrashed { record.trash(as: .random(), at: now) }
    try transaction.save(record, keeping: protection)
  }

  private mutating func folder(_ names: [Name], in transaction: inout Transaction) throws
    -> Identifier
  {
    if let known = folders[names] { return known }
    let id = try transaction.makeFolders(ItemPath(names: names))
    folders[names] = id
    return id
  }
}

extension OpenRecord {
  /// Sets all of a version but its title and its files, and returns the fields that it has.
  fileprivate mutating func set(_ version: IncomingItem.Version) throws -> [Name] {
    var plain: [(field: Name, bytes: [UInt8])] = []
    if !version.username.isEmpty { plain.append((Field.username, Array(version.username.utf8))) }
    if !version.urls.isEmpty {
      plain.append((Field.urls, version.urls.map { ByteString($0) }.encoded))
    }
    if version.isFavorite { plain.append((Field.favorite, [])) }
    plain += version.tags.map { (Field.tag(Name($0)), []) }
    for (field, bytes) in plain { set(field, open: bytes) }
    let sealed = version.fields.map { (field: Field.secret(Name($0.name)), bytes: $0.value) }
    for (field, bytes) in sealed { try set(field, secret: bytes) }
    return (plain + sealed).map(\.field)
  }
}

extension IncomingItem {
  /// The most fields, tags and attachments, and the most versions, of one item.
  private static let partLimit = 2000

  /// Throws if the item is over any limit of a vault.
  func validate() throws {
    try path.validate()
    guard ![.settings, .folderKey, .envelope].contains(type),
      (type == .file) == (current.content != nil)
    else {
      throw CofferError(.invalid, "Its type does not go with what it holds. Export it again.")
    }
    for version in history + [current] {
      let parts = version.fields.count + version.tags.count + version.attachments.count
      guard max(parts, history.count) <= Self.partLimit else {
        throw CofferError(
          .invalid,
          "An item may come with at most \(Self.partLimit) fields, tags and attachments, and as many old versions. Split it."
        )
      }
      try OpenRecord.check(version.username.utf8.count, of: "A user name")
      for url in version.urls { try OpenRecord.check(url.utf8.count, of: "A URL") }
      for tag in version.tags { _ = try OpenRecord.checked(Name(tag), as: "A tag") }
      for (name, value) in version.fields {
        _ = try OpenRecord.checked(Name(name), as: "A field's name")
        guard value.count <= Change.valueLimit else { throw CofferError.valueTooLarge }
      }
      // An attachment is extracted under its name.
      for name in version.attachments.map(\.name.bytes)
      where name.isEmpty || name.contains(.slash) || name.contains(0) || Array(name).isDotOrDotDot {
        throw CofferError(.invalid, "An attachment's name is not that of a file. Rename it.")
      }
    }
  }
}
