import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Adding and changing items.
extension Vault {
  /// Adds an item, and any folders above it.
  ///
  /// ```swift
  /// try vault.add("Work/GitHub", [.username("ann"), .secret("hunter2"), .addTag("code")])
  /// ```
  ///
  /// - Parameter replacing: Whether an item at that path goes to the trash. If not, a taken path
  ///   is an error and nothing changes.
  @discardableResult
  public func add(
    _ path: ItemPath, type: ItemType = .login, _ changes: [Change], replacing: Bool = false
  ) throws -> Item {
    try add(path, type: type, changes, keeping: .usual, replacing: replacing)
  }

  package func add(
    _ path: ItemPath, type: ItemType, _ changes: [Change], keeping: Keeping, replacing: Bool
  ) throws -> Item {
    guard ItemType.addable.contains(type) else {
      throw CofferError(
        .invalid, "Choose the type \(ItemType.addable.map(\.rawValue).alternatives). Files are put."
      )
    }
    let shelter = try shelter(for: keeping)
    func side() -> Side { shelter.side }
    return try write(attaching: changes, for: side) { transaction, attachments in
      try add(
        path, type: type, changes, attachments, in: shelter, replacing: replacing, to: &transaction)
    }
  }

  /// Makes a folder, and any above it, unless it is there.
  package func makeFolder(_ path: ItemPath) throws {
    try write { transaction in
      guard transaction.snapshot.folders(at: path).isEmpty else { return }
      try transaction.snapshot.requireFree(ItemPath(names: path.names))
      try transaction.makeFolders(path)
    }
  }

  /// Adds logins without attachments in one commit. All are added, or none is. It fills the
  /// vaults of tests and benchmarks.
  package func add(logins: [(path: ItemPath, changes: [Change])]) throws {
    try write { transaction in
      for (path, changes) in logins {
        _ = try add(
          path, type: .login, changes, [:], in: Shelter(), replacing: false, to: &transaction)
      }
    }
  }

  /// Changes an item. What it replaces stays in its history.
  @discardableResult
  public func edit(_ path: ItemPath, _ changes: [Change]) throws -> Item {
    try edit(path, changes, keeping: nil)
  }

  /// - Parameter keeping: Makes it device-only or fading too, or like any other again. Its history
  ///   goes with it.
  package func edit(_ path: ItemPath, _ changes: [Change], keeping: Keeping?) throws -> Item {
    func present() throws -> Shelter { try read { try $0.tree.shelter(of: $0.item(path).id) } }
    let before = keeping == nil ? nil : try present()
    let wanted = try keeping.flatMap { $0 == before?.keeping ? nil : try shelter(for: $0) }
    func side() throws -> Side { try (wanted ?? present()).side }
    let item = try write(attaching: changes, for: side) { transaction, attachments in
      let entry = try transaction.snapshot.item(path)
      let place = transaction.snapshot.tree.path(of: entry)
      var open = try storage.open(entry)
      try apply(changes, attachments, to: &open, at: place)
      if open[Field.title] != open.record[Field.title],
        case let title = Name(open[Field.title]?.data ?? []),
        title != entry.title
      {
        try transaction.snapshot.requireFree(place.parent.appending(title), .exact)
      }
      let record = open.isChanged ? open.finish(at: now) : open.record
      let saved =
        try wanted.map { try transaction.keep(record, as: $0) }
        ?? (open.isChanged ? transaction.save(record) : entry)
      return try transaction.snapshot.describe(saved)
    }
    if before?.side == .shared, wanted?.side == .local { try tellOfCopies(.madeDeviceOnly) }
    return item
  }

  /// Gives an item's fields the values that they had in one of its revisions, as a new change.
  /// Its title and folder stay as they are.
  package func restore(revision number: Int, of path: ItemPath) throws -> Item {
    try write { transaction in
      let entry = try transaction.snapshot.item(path)
      var open = try storage.open(entry)
      let revisions = open.record.revisions
      guard number >= 1, number <= revisions.count else {
        throw CofferError(
          .notFound, "'\(path)' has no revision \(number). Choose one from 1 to \(revisions.count)."
        )
      }
      for field in open.record.fields where !Field.placing.contains(field) {
        // A counter that went back would give a one-time code twice.
        guard open[field]?.form != .counter else { continue }
        if let old = revisions[number - 1][field] { open.set(old) } else { open.clear(field) }
      }
      return open.isChanged
        ? try save(open, in: &transaction) : try transaction.snapshot.describe(entry)
    }
  }

  /// Throws what ``add(_:type:_:replacing:)`` would for this path, so that nobody types a secret
  /// in vain.
  package func checkVacancy(of path: ItemPath, replacing: Bool) throws {
    try read { _ = try $0.occupants(of: path, replacing: replacing) }
  }

  private func save(
    _ open: OpenRecord, keeping: Shelter = Shelter(), in transaction: inout Transaction
  )
    throws -> Item
  {
    let entry = try transaction.save(open.finish(at: now), keeping: keeping)
    return try transaction.snapshot.describe(entry)
  }

  private func add(
    _ path: ItemPath, type: ItemType, _ changes: [Change], _ attachments: [FilePath: StoredFile],
    in shelter: Shelter, replacing: Bool, to transaction: inout Transaction
  ) throws -> Item {
    try transaction.clear(path, replacing: replacing)
    var open = try transaction.startRecord(type, at: path)
    try apply(changes, attachments, to: &open, at: path)
    guard open[Field.title]?.data == path.names.last?.bytes else {
      throw CofferError(.invalid, "A new item's title is the end of its path. Put it there.")
    }
    return try save(open, keeping: shelter, in: &transaction)
  }

  private func apply(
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
    if let problem = try open.completeSSHKey(at: path) { monitor.notice(problem) }
  }

  /// A ``write(_:)`` that first stores the files that `changes` attach.
  private func write(
    attaching changes: [Change], for side: () throws -> Side,
    _ body: (inout Transaction, [FilePath: StoredFile]) throws -> Item
  ) throws -> Item {
    var sources: [FilePath] = []
    for case .attach(let path) in changes.map(\.action) where !sources.contains(path) {
      sources.append(path)
    }
    if sources.isEmpty { return try write { try body(&$0, [:]) } }
    return try holdingBlocks {
      let (intake, side) = (Intake(self, total: nil), try side())
      let stored = try intake.discardingOnError {
        try sources.map { ($0, try intake.take(SourceFile($0, in: files), for: side)) }
      }
      return try intake.commit { transaction in
        (try body(&transaction, Dictionary(uniqueKeysWithValues: stored)), stored.map(\.1))
      }
    }
  }
}
