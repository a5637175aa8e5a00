import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Finding what a path means.
extension Snapshot {
  /// Whether a title must match byte for byte, as a file's name must, or may be the same text
  /// with its accents encoded otherwise.
  package enum Match: Sendable { case exact, equivalent }

  /// The live entries at a path: an item, a folder, or several of either that share it.
  package func entries(at path: ItemPath, _ match: Match = .equivalent) -> [Entry] {
    guard let title = path.names.last else { return [] }
    return children(of: folders(at: path.parent, match), titled: title, match)
  }

  /// The live folders at a path, which are shown as one.
  package func folders(at path: ItemPath, _ match: Match = .equivalent) -> [Identifier] {
    path.names.reduce([Tree.top]) {
      children(of: $0, titled: $1, match).filter(\.isFolder).map(\.id)
    }
  }

  package func children(of folders: [Identifier], titled title: Name, _ match: Match) -> [Entry] {
    let exact = tree.children(of: folders, titled: title)
    guard exact.isEmpty, match == .equivalent, title.bytes.contains(where: { $0 >= 0x80 }) else {
      return exact
    }
    return tree.children(of: folders)
      .filter { tree.isLive($0) && $0.title.bytes.isCanonicallyEqual(to: title.bytes) }
      .sorted { $0.id < $1.id }
  }

  /// The path with each title that the vault has already spelled as the vault spells it.
  package func spelling(of path: ItemPath) -> ItemPath {
    var folders = [Tree.top]
    return ItemPath(
      names: path.names.map { title in
        let found = children(of: folders, titled: title, .equivalent)
        folders = found.filter(\.isFolder).map(\.id)
        return found.first?.title ?? title
      })
  }

  /// The one item, or the folder, that a path or an id means. A folder may be several records.
  package func target(_ path: ItemPath) throws -> [Entry] {
    guard !path.names.isEmpty else {
      throw CofferError(
        .invalid, "The path is empty. Name an item or a folder, such as Work/GitHub.")
    }
    try requireOpen(path.parent)
    var found = entries(named: path)
    if let entry = entry(withID: path), tree.isLive(entry) {
      found = entry.isFolder ? twins(of: entry) : [entry]
    } else if path.isFolderOnly {
      found = found.filter(\.isFolder)
    }
    guard !found.isEmpty else { throw notFound(path) }
    guard found.count == 1 || found.allSatisfy(\.isFolder) else { throw ambiguity(path, found) }
    // Two locked folders of one name are two, and the path means the one that is open.
    let open = found.filter { tree.locks[$0.id]?.isOpen == true }
    let meant = open.isEmpty ? found : open
    guard meant.allSatisfy({ tree.locks[$0.id] == tree.locks[meant[0].id] }) else {
      throw ambiguity(path, meant)
    }
    return meant
  }

  /// A live folder, and those that are shown as one with it.
  package func twins(of folder: Entry) -> [Entry] {
    entries(at: tree.path(of: folder), .exact).filter {
      $0.isFolder && tree.locks[$0.id] == tree.locks[folder.id]
    }
  }

  /// All the folders at a path, whatever their locks, or those that an id means.
  package func folder(_ path: ItemPath) throws -> [Entry] {
    try requireOpen(path.parent)
    let here = entry(withID: path) == nil ? entries(at: path).filter(\.isFolder) : []
    let found = here.isEmpty ? try target(path) : here
    guard found[0].isFolder else {
      throw CofferError(
        .invalid, "'\(path)' is an item, not a folder. Move it into one, and name that.")
    }
    return found
  }

  /// The one item, not a folder, that a path or an id means.
  package func item(_ path: ItemPath) throws -> Entry {
    let items = entry(withID: path) == nil ? entries(named: path).filter { !$0.isFolder } : []
    guard let entry = try items.count == 1 ? items.first : target(path).first, !entry.isFolder
    else {
      throw CofferError(.invalid, "'\(path)' is a folder.", remedy: .listFolder)
    }
    return entry
  }

  /// The trashed entries that a path or an id means.
  package func trashed(at path: ItemPath) -> [Entry] {
    if let entry = entry(withID: path) { return tree.trashed.contains(entry.id) ? [entry] : [] }
    let all = tree.trashed.sorted().compactMap { tree.entries[$0] }
    func entries(at path: ItemPath) -> [Entry] {
      all.filter { entry in
        path.names.last.map { entry.title.bytes.isCanonicallyEqual(to: $0.bytes) } == true
          && tree.path(of: entry).isEquivalent(to: path)
      }
    }
    return path.resolving(entries, entry: \.self)
  }

  /// Whether a path or an id means nothing, here or in a trash. Throws if that cannot be told.
  package func isUnknown(_ path: ItemPath) throws -> Bool {
    try requireOpen(path.parent)
    return isComplete && path.id == nil && entries(named: path).isEmpty && !isInTrash(path)
  }

  private func isInTrash(_ path: ItemPath) -> Bool {
    !trashed(at: path).isEmpty
      || (try? OwnTrash(self, isProven: false).rows(at: path))?.isEmpty == false
  }

  /// Throws unless a new item could go at `path`.
  package func requireFree(_ path: ItemPath, _ match: Match = .equivalent) throws {
    let found = try place(path, match).found
    guard found.isEmpty else { throw Self.taken(path, byFolder: found.contains(where: \.isFolder)) }
  }

  /// What is at a path where something new is to go, and its folder if that is there already.
  /// Throws if nothing could go there.
  package func place(_ path: ItemPath, _ match: Match) throws -> (
    folder: Identifier?, found: [Entry]
  ) {
    try path.validate()
    try requireOpen(path.parent)
    var folders = [Tree.top]
    for (depth, title) in path.names.dropLast().enumerated() {
      let found = children(of: folders, titled: title, match)
      if found.isEmpty { return (nil, []) }
      folders = Self.folders(among: found)
      if folders.isEmpty { throw Self.notAFolder(ItemPath(names: Array(path.names[...depth]))) }
    }
    return (
      first(of: folders), path.names.last.map { children(of: folders, titled: $0, match) } ?? []
    )
  }

  /// Throws unless a new item could go at `path`, beside any items that are there.
  package func requireRoomForAnother(at path: ItemPath) throws {
    guard try place(path, .equivalent).found.allSatisfy(\.isAccount) else {
      throw CofferError(.conflict, "'\(path)' is a file or a folder already. Choose another name.")
    }
  }

  /// The items that must go before another can have `path`. Throws if they may not.
  package func occupants(of path: ItemPath, replacing: Bool) throws -> [Entry] {
    let found = entries(at: path)
    guard !replacing || found.count < 2 || found.contains(where: \.isFolder) else {
      throw CofferError(
        .conflict,
        "\(found.count) items are at '\(path)'. Remove the one that is to be replaced first.")
    }
    guard replacing, !path.isFolderOnly, found.count == 1, !found[0].isFolder else {
      try requireFree(path)
      return []
    }
    return found
  }

  /// The first of `path`, "path (2)" and so on that is free.
  package func freePath(like path: ItemPath, isFile: Bool = false) -> ItemPath {
    (1...).lazy.map { path.numbered($0, isFile: isFile) }.first { entries(at: $0).isEmpty } ?? path
  }

  /// Of folders that share a path, the one that new items go into: an open locked one before any.
  package func first(of folders: [Identifier]) -> Identifier {
    folders.first { tree.locks[$0]?.isOpen == true } ?? folders[0]
  }

  /// Throws if `folder` is locked or inside one that is, whether or not there is such a folder.
  package func requireOpen(_ folder: ItemPath) throws {
    guard !tree.locks.isEmpty else { return }
    var folders = [Tree.top]
    for (depth, title) in folder.names.enumerated() {
      folders = Self.folders(among: children(of: folders, titled: title, .equivalent))
      let locks = folders.compactMap { tree.locks[$0] }
      if !locks.isEmpty && !locks.contains(where: \.isOpen) {
        throw CofferError(
          .locked,
          .folderLocked(ItemPath(names: Array(folder.names[...depth]))), remedy: .unlockFolder
        )
      }
    }
  }

  package static func folders(among entries: [Entry]) -> [Identifier] {
    entries.compactMap { $0.isFolder ? $0.id : nil }
  }

  private func entry(withID path: ItemPath) -> Entry? {
    path.id.flatMap { tree.entries[$0] }
  }

  // MARK: Errors

  package static func taken(_ path: ItemPath, byFolder: Bool) -> CofferError {
    byFolder
      ? CofferError(.conflict, "'\(path)' is a folder already. Choose another name.")
      : CofferError(.conflict, "'\(path)' is already there.", remedy: .replaceItem)
  }

  package static func notAFolder(_ path: ItemPath) -> CofferError {
    CofferError(.conflict, "'\(path)' is an item, not a folder. Move it, or choose another path.")
  }

  package func notFound(_ path: ItemPath) -> CofferError {
    guard isComplete else {
      return CofferError(
        .damaged, "'\(path)' is not in the part of the catalog that can be read.", remedy: .verify)
    }
    guard !isInTrash(path) else {
      let shown = entry(withID: path).flatMap { $0.isPlaced ? tree.path(of: $0) : nil } ?? path
      return CofferError(.notFound, "'\(shown)' is in the trash.", remedy: .restoreFromTrash)
    }
    let close = guesses(for: path).map { "'\($0)'" }
    let error = CofferError(.notFound, "There is nothing at '\(path)'.")
    return close.isEmpty
      ? error.adding(remedy: .findItem) : error.adding("Did you mean \(close.alternatives)?")
  }

  /// The paths of the items whose titles are nearest to the one asked for.
  private func guesses(for path: ItemPath) -> [String] {
    let live = tree.entries.values.filter(tree.isLive)
    let titles = Set(
      suggestions(for: path.names.last?.text ?? "", among: live.lazy.map(\.title.text)))
    guard !titles.isEmpty else { return [] }
    let paths = Set(
      live.filter { titles.contains($0.title.text) }.prefix(100).map { "\(exactPath(of: $0))" })
    let nearest = suggestions(for: "\(path)", among: paths)
    return Array((nearest.isEmpty ? Array(paths) : nearest).sorted().prefix(3))
  }
}

extension ItemPath {
  /// The id that it spells, if it is one.
  package var id: Identifier? { names.count == 1 ? Identifier(hex: names[0].bytes) : nil }
}
