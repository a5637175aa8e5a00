import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

extension CofferError {
  static func differs(_ path: ItemPath, remedy: Remedy = .replaceFile) -> CofferError {
    CofferError(.conflict, "'\(path)' is already there with other content.", remedy: remedy)
  }
}

extension Snapshot {
  /// The file at a path, if there is one, and its folder. Throws if something else is in the way.
  func file(at path: ItemPath, keeping: Protection) throws -> (folder: Identifier?, found: Entry?) {
    let (folder, found) = try place(path, .exact)
    guard let entry = found.first else { return (folder, nil) }
    guard !entry.isFolder else { throw Self.taken(path, byFolder: true) }
    guard found.count == 1 else { throw ambiguity(path, found) }
    guard entry.type == .file else {
      throw CofferError(
        .conflict, "'\(path)' is an item that is not a file.", remedy: .storeElsewhere)
    }
    // Skipping it, or adding to its history, would leave it less or more exposed than was asked.
    let present = tree.protection(of: entry.id).keeping
    guard present == keeping.keeping else {
      throw CofferError(
        .conflict, "'\(path)' is already there, and \(present.phrase).", remedy: .keepAlike)
    }
    return (folder, entry)
  }
}

extension Transaction {
  /// Saves `file` as a new item, or as the content of the one with the id `replacing`. Returns nil
  /// if something else has come to be at that path.
  mutating func save(
    _ file: StoredFile, at path: ItemPath, replacing: Identifier?, keeping: Protection
  )
    throws -> Entry?
  {
    guard let (folder, existing) = try? snapshot.file(at: path, keeping: keeping),
      existing == nil || existing?.id == replacing
    else { return nil }
    var open = try existing.map(snapshot.open) ?? startRecord(.file, at: path, .exact, in: folder)
    try open.set(Field.content, file: file)
    return try save(open.finish(at: now), keeping: keeping)
  }

  /// Files that were written and then left out may share a block with those that stay.
  mutating func note(leftOut: [StoredFile], beside used: [StoredFile], on side: Side) throws {
    let shared = Set(leftOut.flatMap(\.blocks)).intersection(used.flatMap(\.blocks))
    guard !shared.isEmpty else { return }
    try note(Dictionary(uniqueKeysWithValues: shared.map { ($0, .unknown) }), on: side)
  }

  /// Gives a new record for each file, in order, for ``add(_:at:keeping:)``. Wrapping a file's key is
  /// much of the work of saving it, and this does that on the other cores.
  func records(for files: [StoredFile]) -> Lookahead<Result<OpenRecord, any Error>> {
    let (keyring, author) = (snapshot.keyring, snapshot.shared.ownDevice)
    return Lookahead(files, inBatchesOf: 128) { file in
      var open = OpenRecord(Record(id: .random(), type: .file), keyring: keyring, author: author)
      return Result { try open.set(Field.content, file: file) }.map { open }
    }
  }

  /// Saves a new item. Returns nil if something has come to be at that path.
  mutating func add(_ record: OpenRecord, at path: ItemPath, keeping: Protection) throws -> Entry? {
    guard case (let folder, nil)? = try? snapshot.file(at: path, keeping: keeping) else {
      return nil
    }
    var open = record
    try place(&open, at: path, .exact, in: folder)
    return try save(open.finish(at: now), keeping: keeping)
  }
}
