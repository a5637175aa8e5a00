import CofferBlocks
import CofferCrypto
import CofferSystem

/// Adding, changing and moving items.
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
    return try write(attaching: changes, for: side) { catalog, attachments in
      try add(
        path, type: type, changes, attachments, in: shelter, replacing: replacing, to: &catalog)
    }
  }

  /// Makes a folder, and any above it, unless it is there.
  package func makeFolder(_ path: ItemPath) throws {
    try write { catalog in
      guard catalog.folders(at: path).isEmpty else { return }
      try catalog.requireFree(ItemPath(names: path.names))
      _ = try catalog.makeFolders(path, at: now)
    }
  }

  /// Adds logins without attachments in one commit. All are added, or none is. It fills the
  /// vaults of tests and benchmarks.
  package func add(logins: [(path: ItemPath, changes: [Change])]) throws {
    try write { catalog in
      for (path, changes) in logins {
        _ = try add(path, type: .login, changes, [:], in: Shelter(), replacing: false, to: &catalog)
      }
    }
  }

  /// Changes an item. What it replaces stays in its history.
  @discardableResult
  public func edit(_ path: ItemPath, _ changes: [Change]) throws -> Item {
    var found: Entry?
    func side() throws -> Side {
      try read { catalog in
        found = try catalog.item(path)
        return catalog.tree.shelter(of: found?.id ?? .zero).side
      }
    }
    return try write(attaching: changes, for: side) { catalog, attachments in
      let entry = try catalog.item(path)
      guard found == nil || found?.id == entry.id else { throw CofferError.changedMeanwhile }
      let place = catalog.tree.path(of: entry)
      var open = try storage.open(entry)
      try apply(changes, attachments, to: &open, at: place)
      if case let title = Name(open[Field.title]?.data ?? []), title != entry.title {
        try catalog.requireFree(place.parent.appending(title), .exact)
      }
      return open.isChanged ? try save(open, in: &catalog) : try describe(entry, in: catalog.tree)
    }
  }

  /// Renames an item or a folder, or moves any number into a folder. All move, or none does.
  ///
  /// - Parameters:
  ///   - destination: It is a folder to move into if it is one already, ends in a slash, or is
  ///     given several paths. Otherwise it is the new path.
  ///   - replacing: Whether an item in the way goes to the trash.
  /// - Returns: What moved, in its new place.
  @discardableResult
  public func move(_ paths: [ItemPath], to destination: ItemPath, replacing: Bool = false) throws
    -> [Item]
  {
    var unfinished: [Catalog.Crossing] = []
    let items = try write(transplanting: { catalog, copies in
      unfinished = []
      let isInto =
        paths.count > 1 || destination.isFolderOnly || !catalog.folders(at: destination).isEmpty
      let moved = try paths.map(catalog.target).map { twins in
        let target = isInto ? destination.appending(twins[0].title) : destination
        return try move(
          twins.map(\.id), to: target, replacing: replacing, copies, &unfinished, in: &catalog)
      }
      return try moved.compactMap { catalog.tree.entries[$0] }.filter(\.isPlaced).map {
        try describe($0, in: catalog.tree)
      }
    })
    do {
      for crossing in unfinished {
        while try !write(transplanting: { try $0.cross(crossing, $1, at: now) }) {}
      }
    } catch {
      throw CofferError(error).adding("The items have moved, but their old folders are left.")
    }
    return items
  }

  /// Gives an item's fields the values that they had in one of its revisions, as a new change.
  /// Its title and folder stay as they are.
  package func restore(revision number: Int, of path: ItemPath) throws -> Item {
    try write { catalog in
      let entry = try catalog.item(path)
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
      return open.isChanged ? try save(open, in: &catalog) : try describe(entry, in: catalog.tree)
    }
  }

  /// Throws what ``add(_:type:_:replacing:)`` would for this path, so that nobody types a secret
  /// in vain.
  package func checkVacancy(of path: ItemPath, replacing: Bool) throws {
    try read { _ = try $0.occupants(of: path, replacing: replacing) }
  }

  func save(_ open: OpenRecord, keeping: Shelter = Shelter(), in catalog: inout Catalog) throws
    -> Item
  {
    let entry = try catalog.save(open.finish(at: now), keeping: keeping)
    return try describe(entry, in: catalog.tree)
  }

  private func add(
    _ path: ItemPath, type: ItemType, _ changes: [Change], _ attachments: [FilePath: StoredFile],
    in shelter: Shelter, replacing: Bool, to catalog: inout Catalog
  ) throws -> Item {
    try catalog.clear(path, replacing: replacing, at: now)
    var open = try catalog.startRecord(type, at: path, at: now)
    try apply(changes, attachments, to: &open, at: path)
    guard open[Field.title]?.data == path.names.last?.bytes else {
      throw CofferError(.invalid, "A new item's title is the end of its path. Put it there.")
    }
    return try save(open, keeping: shelter, in: &catalog)
  }

  /// Returns the id that it has afterwards.
  private func move(
    _ ids: [Identifier], to target: ItemPath, replacing: Bool, _ copies: FileCopies,
    _ unfinished: inout [Catalog.Crossing], in catalog: inout Catalog
  ) throws -> Identifier {
    let entries = ids.compactMap { catalog.tree.entries[$0] }.filter(\.isPlaced)
    // It may have gone along with a folder that was named before it.
    guard !entries.isEmpty else { return ids[0] }
    let source = catalog.tree.path(of: entries[0])
    if source == target { return ids[0] }
    if entries[0].isFolder {
      let holders = (0..<target.names.count).map { ItemPath(names: Array(target.names[..<$0])) }
      guard !holders.contains(where: { catalog.folders(at: $0).contains(where: ids.contains) })
      else {
        throw CofferError(.invalid, "'\(source)' cannot go inside itself. Choose another folder.")
      }
    }
    // The same title with its accents encoded otherwise is a new name, not a taken one.
    let isTaken = catalog.entries(at: target).contains { !ids.contains($0.id) }
    if isTaken || !source.isEquivalent(to: target) {
      try catalog.clear(target, replacing: replacing, at: now)
    }
    // A folder shown at the top to break a ring would fall back in once the ring is opened.
    if let outermost = Array(catalog.tree.ancestors(of: entries[0])).last,
      outermost.parent != Tree.top
    {
      var open = try storage.open(outermost)
      open.set(Field.parent, open: Tree.top.encoded)
      try catalog.save(open.finish(at: now))
    }
    let (parent, title) = (try catalog.makeFolders(target.parent, at: now), target.names.last ?? "")
    let lock = catalog.tree.lock(inside: parent)
    return try entries.map { entry in
      var shelter = catalog.tree.shelter(of: entry.id)
      if shelter.lock == lock {
        var open = try storage.open(entry)
        open.set(Field.title, open: title.bytes)
        open.set(Field.parent, open: parent.encoded)
        return try catalog.save(open.finish(at: now)).id
      }
      shelter.lock = lock
      guard entry.isFolder else {
        return try catalog.transplant(
          entry, to: shelter, parent: parent, title: title, copies, at: now
        ).id
      }
      guard catalog.protectedFolders(among: [entry]).isEmpty else {
        throw CofferError.nestedLock(source)
      }
      let folder = try catalog.counterpart(
        of: entry, titled: title, in: parent, lock: lock, at: now)
      let crossing = Catalog.Crossing(folder: entry.id, counterpart: folder, lock: lock)
      if try !catalog.cross(crossing, copies, at: now) { unfinished.append(crossing) }
      return folder
    }[0]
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
    _ body: (inout Catalog, [FilePath: StoredFile]) throws -> Item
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
      return try intake.commit { catalog in
        (try body(&catalog, Dictionary(uniqueKeysWithValues: stored)), stored.map(\.1))
      }
    }
  }
}
