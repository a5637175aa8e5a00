import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

extension Vault {
  /// Adds items from elsewhere in one commit, beside any that have their paths already.
  ///
  /// - Parameter dryRun: Whether only to say what would happen.
  /// - Returns: What became of each. One that cannot be stored does not stop the rest.
  package func importItems(_ items: [IncomingItem], dryRun: Bool) throws -> [Arrival] {
    let shelters = items.map { item in
      Result {
        try item.validate()
        return dryRun || item.keeping == .usual ? Shelter() : try shelter(for: item.keeping)
      }
    }
    return try holdingBlocks {
      if dryRun { return try read { try sift(items, shelters, against: $0) } }
      let intake = Intake(self, total: nil)
      return try intake.commit { transaction in
        let arrivals = try sift(items, shelters, against: transaction.snapshot)
        var admission = Admission(intake: intake, now: now)
        for index in items.indices where arrivals[index] == .imported {
          if index.isMultiple(of: 256) { try monitor.cancellation.check() }
          try admission.add(items[index], keeping: shelters[index].get(), to: &transaction)
        }
        return (arrivals, admission.files)
      }
    }
  }

  private func sift(
    _ items: [IncomingItem], _ shelters: [Result<Shelter, any Error>], against snapshot: Snapshot
  ) throws -> [Arrival] {
    var duplicates = try Duplicates(among: items, in: snapshot, reader: reader())
    return try zip(items, shelters).map { item, shelter in
      do {
        _ = try shelter.get()
        try snapshot.requireOpen(ItemPath(names: item.folder))
      } catch { return .failed(CofferError(error)) }
      guard item.type == .folder else { return try duplicates.admit(item) ? .imported : .duplicate }
      let isThere =
        !snapshot.folders(at: item.path, .exact).isEmpty
        || item.isTrashed && snapshot.trashed(at: item.path).contains(where: \.isFolder)
      return isThere ? .duplicate : .imported
    }
  }
}

/// Makes records of incoming items.
private struct Admission {
  let intake: Intake
  let now: Instant
  /// All that has been stored.
  private(set) var files: [StoredFile] = []
  private var folders: [[Name]: Identifier] = [:]

  init(intake: Intake, now: Instant) {
    self.intake = intake
    self.now = now
  }

  mutating func add(
    _ item: IncomingItem, keeping shelter: Shelter, to transaction: inout Transaction
  )
    throws
  {
    if item.type == .folder && !item.isTrashed {
      _ = try folder(item.path.names, in: &transaction)
      return
    }
    let parent = try folder(item.folder, in: &transaction)
    var record = Record(id: .random(), type: item.type)
    var stored: [(bytes: Name, file: StoredFile)] = []
    for version in item.history + [item.current] {
      let isFirst = record.edits.isEmpty
      let time = version.time ?? (isFirst ? item.created : nil) ?? now
      var open = OpenRecord(record, keyring: transaction.snapshot.keyring)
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
        let known = stored.first { $0.bytes == Name(file.bytes) }?.file
        if let known, try open[field].map(open.file)?.stream.id == known.stream.id { continue }
        let new =
          try known
          ?? intake.take(date: file.date ?? time, for: shelter.side, from: source(of: file.bytes))
        if known == nil, !item.history.isEmpty { stored.append((Name(file.bytes), new)) }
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
    try transaction.save(record, keeping: shelter)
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
    if !version.urls.isEmpty { plain.append((Field.urls, version.urls.map { Name($0) }.encoded)) }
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
  fileprivate func validate() throws {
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
