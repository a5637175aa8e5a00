import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// An incoming item that is to be saved.
struct Admission: Sendable {
  let item: IncomingItem
  /// Has every file of the item.
  let stored: Upload.Stored
  let protection: Protection

  fileprivate func record(
    in parent: Identifier, at now: Instant, mark: Identifier, opening: (Record) -> OpenRecord
  ) throws -> Record {
    var record = Record(id: .random(), type: item.type)
    var previous: [Name: Setting] = [:]
    let versions = item.distinctVersions
    for (index, version) in versions.enumerated() {
      let isFirst = index == 0
      let time = version.time ?? (isFirst ? item.created : nil) ?? now
      // With a second owner, each change would copy all that the record has so far.
      var open = opening(consume record)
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
      if index == versions.count - 1 { open.set(Field.importMark, open: mark.encoded) }
      record = open.isChanged ? open.finish(at: time) : open.record
      if !item.history.isEmpty { previous = Dictionary(settings) { _, last in last } }
    }
    // The trash's thirty days start now, however long ago the other program deleted it.
    if item.isTrashed { record.trash(as: .random(), at: now) }
    return record
  }
}

extension Transaction {
  /// Saves incoming items. Sealing their fields is much of the work, and is done on the other cores.
  mutating func admit(_ admissions: [Admission], until cancellation: Cancellation) throws {
    guard !admissions.isEmpty else { return }
    let mark = Identifier.random()
    try setState(LastImport(mark: mark))
    let placed = try makeFolders(for: admissions, mark: mark, until: cancellation)
    let (keyring, author, now) = (snapshot.keyring, snapshot.shared.ownDevice, now)
    let records = Lookahead(placed, inBatchesOf: 128) { admission, parent in
      Result {
        try admission.record(in: parent, at: now, mark: mark) {
          OpenRecord($0, keyring: keyring, author: author)
        }
      }.map { (record: $0, protection: admission.protection) }
    }
    var count = 0
    while let (record, protection) = try records.next()?.get() {
      if count.isMultiple(of: 256) { try cancellation.check() }
      try save(record, keeping: protection)
      count += 1
    }
  }

  /// Makes the folders that the items are, or are in. Returns the items that are still to be saved.
  private mutating func makeFolders(
    for admissions: [Admission], mark: Identifier, until cancellation: Cancellation
  )
    throws -> [(admission: Admission, parent: Identifier)]
  {
    var known: [[Name]: Identifier] = [:]
    return try admissions.enumerated().compactMap { index, admission in
      if index.isMultiple(of: 256) { try cancellation.check() }
      let isLiveFolder = admission.item.type == .folder && !admission.item.isTrashed
      let names = isLiveFolder ? admission.item.path.names : admission.item.folder
      let folder = try known[names] ?? makeFolders(ItemPath(names: names), importMark: mark)
      known[names] = folder
      return isLiveFolder ? nil : (admission, folder)
    }
  }
}

extension IncomingItem {
  /// Without those that change nothing.
  fileprivate var distinctVersions: [Version] {
    guard !history.isEmpty else { return [current] }
    var previous: [Name: Setting] = [:]
    return versions.filter { version in
      let settings = Dictionary(version.settings) { _, last in last }
      defer { previous = settings }
      return settings != previous
    }
  }

  /// Throws if the item is over any limit of a vault.
  func validate() throws {
    try path.validate()
    guard ![.settings, .folderKey, .envelope].contains(type),
      (type == .file) == (current.content != nil)
    else {
      throw CofferError(.invalid, "Its type does not go with what it holds. Export it again.")
    }
    for version in versions {
      try OpenRecord.check(version.username.bytes.count, of: "A user name")
      for url in version.urls { try OpenRecord.check(url.bytes.count, of: "A URL") }
      for each in version.pictureValues {
        try OpenRecord.check(
          each.field.bytes.count + each.value.bytes.count, of: "What is said of a picture")
      }
      for tag in version.tags { _ = try OpenRecord.checked(tag, as: "A tag") }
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
