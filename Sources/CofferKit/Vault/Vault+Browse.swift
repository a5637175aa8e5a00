import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Looking at items.
extension Vault {
  /// The item or folder at a path.
  public func item(at path: ItemPath) throws -> Item {
    try read { try $0.describe($0.target(path)[0]) }
  }

  /// What is in a folder, sorted by title with folders first. For an item's path, just that item.
  ///
  /// - Parameter recursively: Whether each folder is followed by what it holds.
  public func items(in folder: ItemPath = .top, recursively: Bool = false) throws -> [Item] {
    try read { snapshot in
      let tree = snapshot.tree
      try snapshot.requireOpen(folder)
      var folders = snapshot.folders(at: folder)
      if folders.isEmpty {
        let found = try snapshot.target(folder)
        guard found[0].isFolder else { return [try snapshot.describe(found[0])] }
        try snapshot.requireOpen(tree.path(of: found[0]))
        folders = found.map(\.id)
      }
      var items: [Item] = []
      var waiting = Array(tree.listing(of: folders).reversed())
      while let twins = waiting.popLast() {
        items.append(try snapshot.describe(twins[0]))
        if recursively && twins[0].isFolder {
          waiting += tree.listing(of: twins.map(\.id)).reversed()
        }
      }
      return items
    }
  }

  /// Every item of these types, sorted by path. Those of other types are not opened.
  package func items(ofTypes types: [ItemType]) throws -> [Item] {
    try read { snapshot in
      let tree = snapshot.tree
      return try tree.placed.filter { types.contains($0.type) && tree.isLive($0) }
        .map { try snapshot.describe($0) }.sortedByPath
    }
  }

  /// The items that have every word of `query` in their path, user name, URLs, tags or attachment
  /// names, whatever the case or accents. Sealed fields are not searched.
  public func search(_ query: String) throws -> [Item] {
    try read { snapshot in
      try snapshot.entries(matching: Array(query.utf8))
        .map { try snapshot.describe($0) }.sortedByPath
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
    try read { snapshot in
      let entry = try snapshot.item(path)
      let open = try storage.open(entry)
      let value = try open.value(named: name, at: snapshot.tree.path(of: entry))
      return (value, open.field(named: name).isGuarded)
    }
  }

  /// An item as it is now, with its fields.
  package func details(of path: ItemPath, reveal: Bool) throws -> Revision {
    try read { snapshot in
      let entry = try snapshot.target(path)[0]
      let open = try storage.open(entry)
      let number = open.record.edits.count { !$0.values.isEmpty }
      let folder = snapshot.tree.path(of: entry).parent
      return try reading("'\(path)'") {
        var revision = try Revision(open, number: number, in: folder, reveal: reveal)
        revision.item = try snapshot.describe(entry)
        return revision
      }
    }
  }

  /// Every state that an item has been in, oldest first.
  package func history(of path: ItemPath, reveal: Bool) throws -> [Revision] {
    try read { snapshot in
      try reading("'\(path)'") {
        let entry = try snapshot.item(path)
        return try history(of: entry, in: snapshot.tree.path(of: entry).parent, reveal: reveal)
      }
    }
  }

  func history(of entry: Entry, in folder: ItemPath, reveal: Bool) throws -> [Revision] {
    try entry.record.revisions.enumerated().map { index, record in
      let open = OpenRecord(record, keyring: storage.keyring)
      return try Revision(open, number: index + 1, in: folder, reveal: reveal)
    }
  }

}

extension Revision {
  /// - Parameter reveal: Whether to open the masked fields too.
  init(_ open: OpenRecord, number: Int, in folder: ItemPath, reveal: Bool) throws {
    let record = open.record
    let item = try Item(open, at: folder.appending(Name(record[Field.title]?.data ?? [])))
    let fields = try record.values.compactMap { value -> OpenField? in
      guard let name = Field.secret.member(value.field)?.text else { return nil }
      let isShown = reveal || !record.type.kind(of: name).isMasked
      return OpenField(name: name, value: isShown ? try open.shownText(of: value) : nil)
    }
    let set = record.edits.last { !$0.values.isEmpty }?.values.map(\.field) ?? []
    let changed = set.filter { $0 != Field.created }.map(Field.label).withoutRepeats
    self.init(number: number, item: item, fields: fields, changed: changed)
  }
}
