import CofferCrypto
import CofferSystem

/// Looking at items.
extension Vault {
  /// The item or folder at a path.
  public func item(at path: ItemPath) throws -> Item {
    try read { try describe($0.target(path)[0], in: $0.tree) }
  }

  /// What is in a folder, sorted by title with folders first. For an item's path, just that item.
  ///
  /// - Parameter recursively: Whether each folder is followed by what it holds.
  public func items(in folder: ItemPath = .top, recursively: Bool = false) throws -> [Item] {
    try read { catalog in
      let tree = catalog.tree
      try catalog.requireOpen(folder)
      var folders = catalog.folders(at: folder)
      if folders.isEmpty {
        let found = try catalog.target(folder)
        guard found[0].isFolder else { return [try describe(found[0], in: tree)] }
        try catalog.requireOpen(tree.path(of: found[0]))
        folders = found.map(\.id)
      }
      var items: [Item] = []
      var waiting = Array(tree.listing(of: folders).reversed())
      while let twins = waiting.popLast() {
        items.append(try describe(twins[0], in: tree))
        if recursively && twins[0].isFolder {
          waiting += tree.listing(of: twins.map(\.id)).reversed()
        }
      }
      return items
    }
  }

  /// Every item of these types, sorted by path. Those of other types are not opened.
  package func items(ofTypes types: [ItemType]) throws -> [Item] {
    try read { catalog in
      let tree = catalog.tree
      return try tree.placed.filter { types.contains($0.type) && tree.isLive($0) }
        .map { try describe($0, in: tree) }.sortedByPath
    }
  }

  /// The items that have every word of `query` in their path, user name, URLs, tags or attachment
  /// names, whatever the case or accents. Sealed fields are not searched.
  public func search(_ query: String) throws -> [Item] {
    try read { catalog in
      try catalog.search.entries(matching: Array(query.utf8), in: catalog.tree)
        .map { try describe($0, in: catalog.tree) }.sortedByPath
    }
  }

  /// One field's exact bytes.
  ///
  /// - Parameter field: A sealed field, or `username`, `url`, `urls`, `tags`, `favorite`, `title`,
  ///   `path`, `type` or `id`. By default the item's ``ItemType/mainField``.
  public func value(of field: String? = nil, in path: ItemPath) throws -> [UInt8] {
    try self.field(field, in: path).value
  }

  /// One field's bytes, and whether they are for someone who has given a ``Proof`` alone.
  package func field(_ name: String?, in path: ItemPath) throws -> (value: [UInt8], isGuarded: Bool)
  {
    try read { catalog in
      let entry = try catalog.item(path)
      let open = try storage.open(entry)
      let value = try open.value(named: name, at: catalog.tree.path(of: entry))
      return (value, open.field(named: name).isGuarded)
    }
  }

  /// An item as it is now, with its fields.
  package func details(of path: ItemPath, reveal: Bool) throws -> Revision {
    try read { catalog in
      let entry = try catalog.target(path)[0]
      let open = try storage.open(entry)
      let number = open.record.edits.count { !$0.values.isEmpty }
      let folder = catalog.tree.path(of: entry).parent
      return try reading("'\(path)'") {
        var revision = try Revision(open, number: number, in: folder, reveal: reveal)
        revision.item = try describe(entry, in: catalog.tree)
        return revision
      }
    }
  }

  /// Every state that an item has been in, oldest first.
  package func history(of path: ItemPath, reveal: Bool) throws -> [Revision] {
    try read { catalog in
      try reading("'\(path)'") {
        try history(of: catalog.item(path), in: catalog.tree, reveal: reveal)
      }
    }
  }

  func history(of entry: Entry, in tree: Tree, reveal: Bool) throws -> [Revision] {
    let folder = tree.path(of: entry).parent
    return try entry.record.revisions.enumerated().map { index, record in
      let open = OpenRecord(record, keyring: storage.keyring)
      return try Revision(open, number: index + 1, in: folder, reveal: reveal)
    }
  }

  func describe(_ entry: Entry, in tree: Tree) throws -> Item {
    var item = try Item(storage.open(entry), at: tree.path(of: entry))
    if !tree.isLive(entry), case .trashed(_, let time) = entry.presence {
      item.trashed = Timestamp(time)
    }
    item.media = tree.media(of: entry)
    let shelter = tree.shelter(of: entry.id)
    (item.isDeviceOnly, item.fades) = (
      shelter.side == .local, shelter.fade.map { Timestamp($0.deadline) }
    )
    (item.isProtected, item.isLocked) = (
      tree.locks[entry.id] != nil, tree.locks[entry.id]?.isOpen == false
    )
    return item
  }
}

extension Tree {
  /// The live contents of a folder in the order shown: each item alone, and each folder with any
  /// others of its name.
  func listing(of folders: [Identifier]) -> [[Entry]] {
    let sorted = children(of: folders).filter(isLive).map {
      (key: Name($0.title.bytes.folded), entry: $0)
    }
    .sorted { a, b in
      if a.entry.isFolder != b.entry.isFolder { return a.entry.isFolder }
      return a.key != b.key
        ? a.key < b.key : (a.entry.title, a.entry.id) < (b.entry.title, b.entry.id)
    }
    var rows: [[Entry]] = []
    for (_, entry) in sorted {
      if entry.isFolder, rows.last?[0].title == entry.title {
        rows[rows.count - 1].insert(entry, at: locks[entry.id] == nil ? 1 : 0)
      } else {
        rows.append([entry])
      }
    }
    return rows
  }
}

extension [Item] {
  var sortedByPath: [Item] {
    let keys = map { Name(Swift.Array($0.path.names.map(\.bytes).joined(separator: [0])).folded) }
    return indices.sorted { keys[$0] != keys[$1] ? keys[$0] < keys[$1] : self[$0].id < self[$1].id }
      .map { self[$0] }
  }
}
