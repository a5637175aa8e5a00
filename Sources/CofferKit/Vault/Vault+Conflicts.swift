import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

extension Vault {
  /// Every true conflict, by path.
  ///
  /// - Parameter reveal: Whether to open the masked values too. A wallet's never are.
  package func conflicts(reveal: Bool) throws -> [Conflict] {
    try tidy()
    return try read { snapshot in
      let tree = snapshot.tree
      let open = try tree.placed.filter(tree.isLive).flatMap { entry in
        let open = try storage.open(entry)
        return try open.conflicts.map { field in
          Conflict(
            item: try snapshot.describe(entry), field: Field.label(field),
            choices: try Self.heads(of: field, in: entry, tree).map {
              try choice($0, of: open, in: tree, reveal: reveal && entry.type != .wallet)
            })
        }
      }
      let locked = try tellOfWaiting(in: snapshot).filter { $0.reason == .contested }.map {
        Conflict(item: try snapshot.describe($0.folder), field: Conflict.lockedItems, choices: [])
      }
      return (open + locked).sorted {
        ("\($0.item.path)", $0.field) < ("\($1.item.path)", $1.field)
      }
    }
  }

  /// Nothing is hidden in silence. What is said whenever the vault is opened is not said again.
  @discardableResult
  func tellOfWaiting(in snapshot: Snapshot) throws -> [Waiting] {
    let (waiting, said) = (try snapshot.waiting(), try snapshot.warnings())
    for line in waiting.map(\.description) where !said.contains(line) { monitor.notice(line) }
    return waiting
  }

  /// Settles conflicts of an item. The other values stay in its history.
  ///
  /// - Parameters:
  ///   - field: As ``Conflict/field`` has it. By default every field in conflict.
  ///   - choice: From 1, the value in use.
  /// - Returns: How many fields were settled.
  package func resolve(_ path: ItemPath, field: String?, choice: Int) throws -> Int {
    try writeCopying { transaction in
      var count = 0
      for entry in try transaction.snapshot.target(path) {
        var open = try storage.open(entry)
        let fields = open.conflicts.filter { field == nil || Field.label($0) == field }
        guard fields.count <= 1 || choice == 1 || field != nil else {
          throw CofferError(
            .invalid,
            "'\(path)' has several conflicts. Name the field: \(fields.map(Field.label).alternatives)."
          )
        }
        for name in fields {
          let heads = try Self.heads(of: name, in: entry, transaction.snapshot.tree)
          guard heads.indices.contains(choice &- 1) else {
            throw CofferError(
              .invalid, "There is no value \(choice). Choose one from 1 to \(heads.count).")
          }
          open.set(heads[choice - 1].value)
        }
        count += fields.count
        guard open.isChanged else { continue }
        let settled = try transaction.save(open.finish(at: now))
        guard fields.contains(Field.parent) else { continue }
        // Choosing the value in use leaves the item where it shows, whatever folder that names.
        let parent = choice == 1 ? transaction.snapshot.tree.parent(of: entry) : settled.parent
        try transaction.move(
          settled, to: transaction.snapshot.destination(parent, for: entry), title: settled.title)
      }
      guard count > 0 else {
        throw CofferError(
          .notFound, "'\(path)' has no such conflict. See which there are with 'coffer conflicts'.")
      }
      return count
    }
  }

  /// The one in use first. Of two folders, that is the one in which the item shows.
  private static func heads(of field: Name, in entry: Entry, _ tree: Tree) throws
    -> [(edit: Identifier, value: Value)]
  {
    let heads = Array(try entry.record.heads(of: field).reversed())
    guard field == Field.parent else { return heads }
    let shown = tree.parent(of: entry).encoded[...]
    return heads.filter { $0.value.data == shown } + heads.filter { $0.value.data != shown }
  }

  private func choice(
    _ head: (edit: Identifier, value: Value), of open: OpenRecord, in tree: Tree, reveal: Bool
  ) throws -> Conflict.Choice {
    let time = Timestamp(open.record.edits.first { $0.id == head.edit }?.time ?? now)
    func noted(_ note: String) -> Conflict.Choice {
      Conflict.Choice(time: time, value: nil, note: note)
    }
    let value = head.value
    switch value.form {
    case .cleared: return noted("removed")
    case .file: return noted("a file of \(try open.record.file(in: value).stream.size) bytes")
    case .sealed:
      let name = Field.secret.member(value.field)?.text ?? ""
      let isShown = reveal || !open.record.type.kind(of: name).isMasked
      return Conflict.Choice(
        time: time, value: isShown ? try open.plaintext(of: value) : nil, note: nil)
    case .open where value.field == Field.parent:
      let folder = tree.entries[try Identifier(decoding: value.data)].flatMap {
        $0.isPlaced ? $0 : nil
      }
      return noted(folder.map { "in \(tree.path(of: $0))" } ?? "at the top")
    case .open where value.field == Field.urls:
      let list = urls(in: value).map(\.bytes).joined(separator: [UInt8(ascii: " ")])
      return Conflict.Choice(time: time, value: Array(list), note: nil)
    case .open where value.field == Field.title || value.field == Field.username:
      return Conflict.Choice(time: time, value: Array(value.data), note: nil)
    default: return noted("set")
    }
  }
}

extension Snapshot {
  /// A folder that a conflict offers, or the top if that has been purged.
  fileprivate func destination(_ id: Identifier, for entry: Entry) throws -> Identifier {
    guard sight.hidden[id] == nil, tree.locks[id]?.isOpen != false else {
      throw CofferError(.locked, "That value is a locked folder. Unlock it, then try again.")
    }
    guard let folder = tree.entries[id], folder.isPlaced else { return Tree.top }
    guard !([folder] + tree.ancestors(of: folder)).contains(where: { $0.id == entry.id }) else {
      throw CofferError(.invalid, "That folder is inside this one now. Choose another value.")
    }
    return id
  }
}
