import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The catalog's entries, arranged in folders.
///
/// A merge can leave records that do not form a tree. They are shown as one without changing them,
/// the same on every device: an orphan, and one folder of a ring, go to the top; a trashed folder
/// that holds something live is live; and folders of one name in one place are one folder.
package struct Tree: Sendable {
  /// A folder's password of its own.
  package struct Lock: Equatable, Sendable {
    /// The ids of its keys: several if it was protected in two places at once.
    package let keys: [Identifier]
    /// The one that new items go under, if any is at hand.
    package let openKey: Identifier?

    package var isOpen: Bool { openKey != nil }
  }

  /// The id of the folder that holds all others.
  package static let top = Identifier.zero

  /// Purged ones too.
  package private(set) var entries: [Identifier: Entry]
  package private(set) var trashed: Set<Identifier> = []
  /// What is in each folder, live or trashed.
  private var contents: [Identifier: FolderContents] = [:]
  /// The records whose folder is not in the tree, and one folder of each ring.
  private(set) var adrift: Set<Identifier> = []
  /// The folders in which some records are shown in place of their own.
  private var places: [Identifier: Identifier]
  private var revived: Set<Identifier> = []
  private var wasMended = false

  /// Of the protected folders, by their ids.
  package internal(set) var locks: [Identifier: Lock] = [:]
  /// Of the records that have more than the usual one.
  private var protections: [Identifier: Protection]

  /// - Parameter alive: Folders that are live even if they have been trashed.
  init(
    _ entries: [Identifier: Entry] = [:], protections: [Identifier: Protection] = [:],
    places: [Identifier: Identifier] = [:], alive: Set<Identifier> = []
  ) {
    self.entries = entries
    self.protections = protections
    self.places = places
    var wanted: [Identifier: [Entry]] = [:]
    var folders: [Identifier: Entry] = [:]
    for entry in entries.values where entry.isPlaced {
      wanted[wantedParent(of: entry), default: []].append(entry)
      if entry.isFolder { folders[entry.id] = entry }
      noteTraits(of: entry)
    }
    findAdrift(among: wanted, folders)
    for entry in adrift.compactMap({ entries[$0] }) { wanted[Self.top, default: []].append(entry) }
    for (id, inside) in wanted {
      let staying = adrift.isEmpty ? inside : inside.filter { parent(of: $0) == id }
      if !staying.isEmpty { contents[id] = FolderContents(staying) }
    }
    for id in trashed where contents[id] != nil {
      if children(of: [id]).contains(where: { $0.presence == .live }) { revive(id) }
    }
    for id in alive { revive(id) }
  }

  /// Whether any record is shown otherwise than it says. If so, a change to one record can alter
  /// how others are shown, and the tree must be built again.
  var isMended: Bool { wasMended || !adrift.isEmpty || !places.isEmpty || !revived.isEmpty }

  /// The items and folders, live or trashed, in no order.
  package var placed: some Sequence<Entry> { entries.values.lazy.filter(\.isPlaced) }

  package func isLive(_ entry: Entry) -> Bool {
    entry.isPlaced && (entry.presence == .live || revived.contains(entry.id))
  }

  package func parent(of entry: Entry) -> Identifier {
    adrift.contains(entry.id) ? Self.top : wantedParent(of: entry)
  }

  /// The folder in which it would be shown, were that in the tree.
  func wantedParent(of entry: Entry) -> Identifier { places[entry.id] ?? entry.parent }

  /// The folders above an entry, nearest first.
  package func ancestors(of entry: Entry) -> some Sequence<Entry> {
    sequence(first: entry) { entries[parent(of: $0)] }.dropFirst()
  }

  package func path(of entry: Entry) -> ItemPath {
    ItemPath(names: ancestors(of: entry).map(\.title).reversed() + [entry.title])
  }

  /// What is directly in some folders, live or trashed, in no order.
  package func children(of folders: [Identifier]) -> [Entry] {
    folders.flatMap { contents[$0]?.all ?? [] }
  }

  /// All that is in some folders at any depth, live or trashed, each folder before its contents.
  package func descendants(of folders: [Identifier]) -> [Entry] {
    var all = children(of: folders)
    var index = 0
    while index < all.count {
      if all[index].isFolder { all += children(of: [all[index].id]) }
      index += 1
    }
    return all
  }

  /// The live entries of one title in some folders.
  package func children(of folders: [Identifier], titled title: Name) -> [Entry] {
    var found: [Entry] = []
    for folder in folders {
      found += (contents[folder]?.entries(titled: title) ?? []).filter(isLive)
    }
    if found.count > 1 { found.sort { $0.id < $1.id } }
    return found
  }

  /// A quick test, which is false for nearly every entry that has its path to itself.
  func mayShareItsPath(_ entry: Entry) -> Bool {
    sequence(first: entry) { entries[parent(of: $0)] }
      .contains { contents[parent(of: $0)]?.repeatsTitle(of: $0) == true }
  }

  /// At least as many as have an entry's title in some folders.
  func count(in folders: [Identifier], sharingTitleOf entry: Entry) -> Int {
    folders.reduce(0) { $0 + (contents[$1]?.count(sharingTitleOf: entry) ?? 0) }
  }

  package func protection(of id: Identifier) -> Protection { protections[id] ?? Protection() }

  /// The ids of the keys, any of which guards what is in a folder. Those at hand come first.
  package func keys(inside folder: Identifier) -> [Identifier] {
    guard !locks.isEmpty || !protections.isEmpty, let entry = entries[folder] else { return [] }
    for holder in sequence(first: entry, next: { entries[parent(of: $0)] }) {
      if let key = protections[holder.id]?.lock { return [key] }
      guard let lock = locks[holder.id] else { continue }
      return lock.keys.filter { $0 == lock.openKey } + lock.keys.filter { $0 != lock.openKey }
    }
    return []
  }

  /// The live folders at a path, whose titles match byte for byte.
  package func folders(at path: ItemPath) -> [Identifier] {
    path.names.reduce([Self.top]) { children(of: $0, titled: $1).filter(\.isFolder).map(\.id) }
  }

  /// The protected folders among some entries, and at any depth in them.
  package func protectedFolders(among entries: [Entry]) -> [Entry] {
    guard !locks.isEmpty else { return [] }
    return (entries + descendants(of: entries.map(\.id))).filter { locks[$0.id] != nil }
  }

  /// - Parameter isMoved: Whether it has been put in the folder that it names.
  mutating func update(_ entry: Entry, in protection: Protection, isMoved: Bool) {
    let (wasAdrift, place) = (adrift.contains(entry.id), places[entry.id])
    remove(entry.id)
    if wasAdrift && !isMoved { adrift.insert(entry.id) }
    places[entry.id] = isMoved ? nil : place
    entries[entry.id] = entry
    protections[entry.id] = protection == Protection() ? nil : protection
    index(entry)
  }

  mutating func remove(_ id: Identifier) {
    guard let old = entries.removeValue(forKey: id) else { return }
    contents[parent(of: old)]?.remove(old)
    trashed.remove(id)
    if adrift.remove(id) != nil || places[id] != nil { wasMended = true }
  }

  private mutating func index(_ entry: Entry) {
    guard entry.isPlaced else { return }
    contents[parent(of: entry), default: FolderContents([])].add(entry)
    noteTraits(of: entry)
  }

  private mutating func noteTraits(of entry: Entry) {
    if entry.presence != .live { trashed.insert(entry.id) }
  }

  /// - Parameter wanted: The entries by the folder in which each would be shown.
  private mutating func findAdrift(
    among wanted: [Identifier: [Entry]], _ folders: [Identifier: Entry]
  ) {
    for (id, inside) in wanted where id != Self.top && folders[id] == nil {
      adrift.formUnion(inside.map(\.id))
    }
    var settled: Set<Identifier> = []
    for start in folders.keys {
      var trail: [Identifier] = []
      var next = start
      while let folder = folders[next], settled.insert(next).inserted {
        trail.append(next)
        next = wantedParent(of: folder)
      }
      if let first = trail.firstIndex(of: next), let lowest = trail[first...].min() {
        adrift.insert(lowest)
      }
    }
  }

  private mutating func revive(_ id: Identifier) {
    guard let folder = entries[id] else { return }
    for entry in [folder] + Array(ancestors(of: folder)) where entry.presence != .live {
      revived.insert(entry.id)
      trashed.remove(entry.id)
    }
  }
}

extension Tree {
  /// The live contents of a folder in the order shown: each item alone, and each folder with any
  /// others of its name and lock.
  package func listing(of folders: [Identifier]) -> [[Entry]] {
    let sorted = children(of: folders).filter(isLive).map {
      (key: ByteString($0.title.bytes.folded), entry: $0)
    }
    .sorted { a, b in
      if a.entry.isFolder != b.entry.isFolder { return a.entry.isFolder }
      return a.key != b.key
        ? a.key < b.key : (a.entry.title, a.entry.id) < (b.entry.title, b.entry.id)
    }
    var rows: [[Entry]] = []
    for (_, entry) in sorted {
      let twins = rows.indices.reversed().prefix {
        entry.isFolder && rows[$0][0].title == entry.title
      }
      if let row = twins.first(where: { locks[rows[$0][0].id] == locks[entry.id] }) {
        rows[row].insert(entry, at: entry.locks.isEmpty ? rows[row].count : 0)
      } else {
        rows.append([entry])
      }
    }
    return rows
  }
}
