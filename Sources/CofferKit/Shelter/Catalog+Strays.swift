import CofferCrypto
import CofferSystem

/// A record that another device changed, or put in a folder, while this one moved that record or
/// folder into other protection. Showing it would undo the move, so it is out of sight until a
/// device that can open the new place folds it in.
struct Stray: Sendable {
  /// Opened, if it was in an envelope.
  let entry: Entry
  let shelter: Shelter
  /// The record that has taken its place, or that of its folder.
  let heir: Identifier
  /// False if it is its folder that was moved.
  let isMoved: Bool
}

extension Catalog {
  /// A record as its ledger has it, whether or not it can be opened.
  func stored(_ id: Identifier) -> Entry? { shared.entries[id] ?? local?.entries[id] }

  /// Where a record has ended up after all its moves.
  func heir(of entry: Entry) -> Identifier {
    var seen: Set<Identifier> = []
    var id = entry.id
    while seen.insert(id).inserted, let next = stored(id)?.successor { id = next }
    return id
  }

  /// Finds the strays in the tree, and returns all that must leave it: they, and what they hold.
  ///
  /// - Parameter moved: The records that were moved, and are not purged.
  mutating func findStrays(_ moved: [Identifier]) -> [Identifier] {
    strays = [:]
    func add(_ entry: Entry, following other: Entry) {
      strays[entry.id] = Stray(
        entry: entry, shelter: tree.shelter(of: entry.id), heir: heir(of: other),
        isMoved: other.id == entry.id)
    }
    if tree.isMended || !moved.isEmpty {
      for entry in tree.placed {
        if let folder = stored(entry.parent), folder.successor != nil {
          add(entry, following: folder)
        }
      }
    }
    for id in moved {
      if let entry = tree.entries[id], let outer = stored(id) { add(entry, following: outer) }
    }
    return strays.keys + tree.descendants(of: Array(strays.keys)).map(\.id)
  }

  fileprivate var foldable: [Stray] {
    strays.values.filter { tree.entries[$0.heir] != nil }.sorted { $0.entry.id < $1.entry.id }
  }

  fileprivate mutating func fold(_ copies: FileCopies, at now: Instant) throws {
    var filled: Set<Identifier> = []
    for stray in foldable {
      let (entry, heir) = (stray.entry, tree.entries[stray.heir].flatMap { $0.isPlaced ? $0 : nil })
      tree.update(entry, in: stray.shelter)
      if !stray.isMoved {
        try reparent(entry, to: heir?.id ?? Tree.top, at: now)
        if let heir { filled.insert(heir.id) }
      } else if entry.isFolder {
        try purgeUnseen(entry.id, at: now)
      } else if let heir {
        try add(changesOf: stray, to: heir, copies, at: now)
        try purgeUnseen(entry.id, at: now)
      } else {
        // What took its place has been deleted since, and an edit beats a delete.
        try transplant(
          entry, to: stray.shelter, parent: entry.parent, title: entry.title, copies, at: now)
      }
    }
    try show(at: now)
    for folder in filled {
      // Folders that stay for the sake of a local item go when the folder is next protected.
      _ = try transplant(
        contentsOf: [folder], to: folder, lock: tree.lock(inside: folder), copies, at: now)
    }
  }

  /// Adds what the move did not know of, beside the values that the heir has: as conflicts.
  private mutating func add(
    changesOf stray: Stray, to heir: Entry, _ copies: FileCopies, at now: Instant
  )
    throws
  {
    let old = try shared.storage.open(stray.entry)
    var new = try shared.storage.open(heir)
    let seen = Set(
      try stored(stray.entry.id)?.record.edits.filter(\.isErasing).flatMap(\.saw) ?? [])
    for field in old.record.fields where field == Field.title || !Field.placing.contains(field) {
      for (edit, value) in old.record.heads(of: field) where !seen.contains(edit) {
        // An envelope's move saw only the envelope, so there the heir's history tells what is new.
        if stray.shelter.isEnveloped, try new.hasHad(value, of: old) { continue }
        try new.copy(
          value, from: old, at: tree.path(of: heir), for: tree.shelter(of: heir.id).side, copies)
        if new.isChanged {
          new = OpenRecord(new.finish(at: now, replacing: false), keyring: shared.storage.keyring)
        }
      }
    }
    if try new.record != heir.record { try save(new.record) }
  }
}

extension OpenRecord {
  fileprivate func hasHad(_ value: Value, of other: OpenRecord) throws -> Bool {
    try record.edits.flatMap(\.values).contains { own in
      guard own.field == value.field, own.form == value.form else { return false }
      guard value.form == .file else { return try plaintext(of: own) == other.plaintext(of: value) }
      let (mine, theirs) = (try file(in: own), try other.file(in: value))
      return mine.date == theirs.date && mine.stream.size == theirs.stream.size
    }
  }
}

extension Vault {
  /// Folds in every stray whose new place can be opened now. If that fails, they only stay hidden.
  func foldStrays() throws {
    do {
      // Folding one can bring another to light.
      for _ in 0..<8 where try read({ !$0.foldable.isEmpty }) {
        try write(transplanting: { catalog, copies in try catalog.fold(copies, at: now) })
      }
    } catch let error as CofferError where error.kind != .cancelled {
      monitor.notice("Some changes from another device stay out of sight for now. \(error)")
    }
  }
}
