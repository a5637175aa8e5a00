import CofferCatalog
import CofferLedger
import CofferSystem

/// Makes changes to items, with the files that they attach.
struct Editor {
  let vault: Vault

  /// Commits what `body` changes, having first stored the files that `changes` attach.
  func write(
    attaching changes: [Change], for side: () throws -> Side,
    _ body: (inout Transaction, [FilePath: StoredFile]) throws -> Item
  ) throws -> Item {
    var sources: [FilePath] = []
    for case .attach(let path) in changes.map(\.action) where !sources.contains(path) {
      sources.append(path)
    }
    if sources.isEmpty { return try vault.catalog.write { try body(&$0, [:]) } }
    return try vault.catalog.holdingBlocks {
      let (contentWriter, side) = (ContentWriter(vault.catalog, total: nil), try side())
      let stored = try contentWriter.discardingOnError {
        try sources.map { ($0, try contentWriter.take(SourceFile($0, in: vault.files), for: side)) }
      }
      return try contentWriter.commit { transaction in
        (try body(&transaction, Dictionary(uniqueKeysWithValues: stored)), stored.map(\.1))
      }
    }
  }

  func add(
    _ path: ItemPath, type: ItemType, _ changes: [Change], _ attachments: [FilePath: StoredFile],
    in protection: Protection, replacing: Bool, another: Bool = false,
    to transaction: inout Transaction
  ) throws -> Item {
    if another {
      try transaction.snapshot.requireRoomForAnother(at: path)
    } else {
      try transaction.clear(path, replacing: replacing)
    }
    var open = try transaction.startRecord(type, at: path)
    try apply(changes, attachments, to: &open, at: path)
    guard open[Field.title]?.data == path.names.last?.bytes else {
      throw CofferError(.invalid, "A new item's title is the end of its path. Put it there.")
    }
    let entry = try transaction.save(open.finish(at: vault.now), keeping: protection)
    return try transaction.snapshot.describe(entry)
  }

  func apply(
    _ changes: [Change], _ attachments: [FilePath: StoredFile], to open: inout OpenRecord,
    at path: ItemPath
  ) throws {
    for change in changes {
      if case .attach(let source) = change.action, let file = attachments[source] {
        let field = Field.attachment(Name(source.name))
        guard open[field] == nil else {
          throw CofferError(
            .conflict,
            "'\(path)' has an attachment '\(source.name.printable)' already. Detach it, or rename the file."
          )
        }
        try open.set(field, file: file)
      } else {
        try open.apply(change.action, at: path)
      }
    }
    if let problem = try open.completeSSHKey(at: path) { vault.monitor.tell(problem) }
    open.doubts(at: vault.now).forEach(vault.monitor.tell)
  }
}

extension [Change] {
  mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    self = try map { change in
      guard case .attach(let path) = change.action else { return change }
      return Change(.attach(try resolve(path)))
    }
  }
}
