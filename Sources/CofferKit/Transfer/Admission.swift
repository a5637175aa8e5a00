import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Makes records of incoming items.
struct Admission {
  let now: Instant
  /// The files that its records name.
  private(set) var files: [StoredFile] = []
  private var folders: [[Name]: Identifier] = [:]

  init(now: Instant) { self.now = now }

  /// - Parameter stored: Has every file of the item.
  mutating func add(
    _ item: IncomingItem, with stored: Upload.Stored, keeping protection: Protection,
    to transaction: inout Transaction
  ) throws {
    if item.type == .folder && !item.isTrashed {
      _ = try folder(item.path.names, in: &transaction)
      return
    }
    let parent = try folder(item.folder, in: &transaction)
    var record = Record(id: .random(), type: item.type)
    var previous: [Name: Setting] = [:]
    for (index, version) in item.versions.enumerated() {
      let isFirst = index == 0
      let time = version.time ?? (isFirst ? item.created : nil) ?? now
      // With a second owner, each change would copy all that the record has so far.
      var open = transaction.snapshot.open(consume record)
      let settings = version.settings
      for (field, setting) in settings where previous.removeValue(forKey: field) != setting {
        try open.set(field, to: setting, from: stored, at: time)
      }
      for field in previous.keys.sorted() { open.clear(field) }
      if isFirst {
        open.set(Field.parent, open: parent.encoded)
        if let created = item.created, created != time {
          open.set(Field.created, open: Timestamp(created).encoded)
        }
      }
      record = open.isChanged ? open.finish(at: time) : open.record
      if !item.history.isEmpty { previous = Dictionary(settings) { _, last in last } }
    }
    files += stored.values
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

/// What a version has in one field of its record.
private enum Setting: Equatable {
  case open(ByteString)
  case secret(ByteString)
  case file(IncomingItem.Content, date: Instant?)
}

extension IncomingItem.Version {
  fileprivate var settings: [(Name, Setting)] {
    var all: [(Name, Setting)] = [(Field.title, .open(ByteString(title.bytes)))]
    if !username.isEmpty { all.append((Field.username, .open(ByteString(username)))) }
    if !urls.isEmpty {
      all.append((Field.urls, .open(ByteString(urls.map { ByteString($0) }.encoded))))
    }
    if isFavorite { all.append((Field.favorite, .open(""))) }
    all += tags.map { (Field.tag(Name($0)), .open("")) }
    all += fields.map { (Field.secret(Name($0.name)), .secret(ByteString($0.value))) }
    return all + files.map { ($0.field, .file($0.file.content, date: $0.file.date)) }
  }
}

extension OpenRecord {
  fileprivate mutating func set(
    _ field: Name, to setting: Setting, from stored: Upload.Stored, at time: Instant
  ) throws {
    switch setting {
    case .open(let value): set(field, open: value.bytes)
    case .secret(let value): try set(field, secret: Array(value.bytes))
    case .file(let content, let date):
      guard var file = stored[content] else { throw Malformed() }
      file.date = date ?? time
      try set(field, file: file)
    }
  }
}

extension IncomingItem {
  /// Throws if the item is over any limit of a vault.
  func validate() throws {
    try path.validate()
    guard ![.settings, .folderKey, .envelope].contains(type),
      (type == .file) == (current.content != nil)
    else {
      throw CofferError(.invalid, "Its type does not go with what it holds. Export it again.")
    }
    for version in versions {
      try OpenRecord.check(version.username.exportedSize, of: "A user name")
      for url in version.urls { try OpenRecord.check(url.exportedSize, of: "A URL") }
      for tag in version.tags {
        guard !tag.isEmpty else { throw CofferError(.invalid, "A tag cannot be empty. Give one.") }
        try OpenRecord.check(tag.exportedSize, of: "A tag", against: Change.nameLimit)
      }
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

extension String {
  /// Its bytes, but one for each U+FFFD, which an export writes for a byte that is not text.
  fileprivate var exportedSize: Int { utf8.count - 2 * unicodeScalars.count { $0 == "\u{fffd}" } }
}
