import CofferCrypto
import CofferSystem

/// The catalog's entries, arranged in folders.
///
/// A merge can leave records that do not form a tree. They are shown as one without changing them,
/// the same on every device: an orphan, and one folder of a ring, go to the top; a trashed folder
/// that holds something live is live; and folders of one name in one place are one folder.
struct Tree: Sendable {
  /// A folder's password of its own: the id of its key, and whether that key is at hand.
  struct Lock: Sendable {
    let key: Identifier
    let isOpen: Bool
  }

  /// The id of the folder that holds all others.
  static let top = Identifier.zero

  /// Purged ones too.
  private(set) var entries: [Identifier: Entry]
  private(set) var trashed: Set<Identifier> = []
  /// What is in each folder, live or trashed, by the hash of its title.
  private var contents: [Identifier: [Int: [Identifier]]] = [:]
  /// The halves of Live Photos, by the identifier that both carry.
  private(set) var halves: [[UInt8]: [Identifier]] = [:]
  private var adrift: Set<Identifier> = []
  private var revived: Set<Identifier> = []
  private var wasMended = false

  /// Of the protected folders, by their ids.
  let locks: [Identifier: Lock]
  /// Of the records that have more than the usual one.
  private var shelters: [Identifier: Shelter]

  init(
    _ entries: [Identifier: Entry] = [:], shelters: [Identifier: Shelter] = [:],
    locks: [Identifier: Lock] = [:]
  ) {
    self.entries = entries
    self.shelters = shelters
    self.locks = locks
    findAdrift()
    for entry in entries.values { index(entry) }
    for id in trashed where contents[id] != nil {
      if children(of: [id]).contains(where: { $0.presence == .live }) { revive(id) }
    }
  }

  /// Whether any record is shown otherwise than it says. If so, a change to one record can alter
  /// how others are shown, and the tree must be built again.
  var isMended: Bool { wasMended || !adrift.isEmpty || !revived.isEmpty }

  /// The items and folders, live or trashed, in no order.
  var placed: some Sequence<Entry> { entries.values.lazy.filter(\.isPlaced) }

  func isLive(_ entry: Entry) -> Bool {
    entry.isPlaced && (entry.presence == .live || revived.contains(entry.id))
  }

  func parent(of entry: Entry) -> Identifier { adrift.contains(entry.id) ? Self.top : entry.parent }

  /// The folders above an entry, nearest first.
  func ancestors(of entry: Entry) -> some Sequence<Entry> {
    sequence(first: entry) { entries[parent(of: $0)] }.dropFirst()
  }

  func path(of entry: Entry) -> ItemPath {
    ItemPath(names: ancestors(of: entry).map(\.title).reversed() + [entry.title])
  }

  /// What is directly in some folders, live or trashed, in no order.
  func children(of folders: [Identifier]) -> [Entry] {
    folders.flatMap { (contents[$0] ?? [:]).values.joined().compactMap { entries[$0] } }
  }

  /// All that is in some folders at any depth, live or trashed, each folder before its contents.
  func descendants(of folders: [Identifier]) -> [Entry] {
    var all = children(of: folders)
    var index = 0
    while index < all.count {
      if all[index].isFolder { all += children(of: [all[index].id]) }
      index += 1
    }
    return all
  }

  /// The live entries of one title in some folders.
  func children(of folders: [Identifier], titled title: Name) -> [Entry] {
    var found: [Entry] = []
    for folder in folders {
      for id in contents[folder]?[title.hashValue] ?? [] {
        if let entry = entries[id], entry.title == title, isLive(entry) { found.append(entry) }
      }
    }
    if found.count > 1 { found.sort { $0.id < $1.id } }
    return found
  }

  func shelter(of id: Identifier) -> Shelter { shelters[id] ?? Shelter() }

  /// The id of the key that guards what is in a folder, if any does.
  func lock(inside folder: Identifier) -> Identifier? {
    guard !locks.isEmpty, let entry = entries[folder] else { return nil }
    return ([entry] + ancestors(of: entry)).lazy.compactMap { locks[$0.id]?.key }.first
  }

  mutating func update(_ entry: Entry, in shelter: Shelter) {
    let wasAdrift = adrift.contains(entry.id) && entries[entry.id]?.parent == entry.parent
    remove(entry.id)
    if wasAdrift { adrift.insert(entry.id) }
    entries[entry.id] = entry
    if shelter != Shelter() { shelters[entry.id] = shelter }
    index(entry)
  }

  mutating func remove(_ id: Identifier) {
    guard let old = entries.removeValue(forKey: id) else { return }
    let folder = parent(of: old)
    contents[folder]?[old.titleHash]?.removeAll { $0 == id }
    if contents[folder]?[old.titleHash]?.isEmpty == true { contents[folder]?[old.titleHash] = nil }
    if let pairing = old.shot?.facts.pairing { halves[pairing]?.removeAll { $0 == id } }
    trashed.remove(id)
    if adrift.remove(id) != nil { wasMended = true }
  }

  private mutating func index(_ entry: Entry) {
    guard entry.isPlaced else { return }
    contents[parent(of: entry), default: [:]][entry.titleHash, default: []].append(entry.id)
    if entry.presence != .live { trashed.insert(entry.id) }
    if let pairing = entry.shot?.facts.pairing, !pairing.isEmpty {
      halves[pairing, default: []].append(entry.id)
    }
  }

  private mutating func findAdrift() {
    var (folders, parents) = ([Identifier: Entry](), Set<Identifier>())
    for entry in entries.values where entry.presence != .purged {
      if entry.isFolder { folders[entry.id] = entry }
      parents.insert(entry.parent)
    }
    let lost = parents.filter { $0 != Self.top && folders[$0] == nil }
    if !lost.isEmpty {
      adrift = Set(
        entries.values.filter { lost.contains($0.parent) && $0.presence != .purged }.map(\.id))
    }
    var settled: Set<Identifier> = []
    for start in folders.keys {
      var trail: [Identifier] = []
      var next = start
      while let folder = folders[next], settled.insert(next).inserted {
        trail.append(next)
        next = folder.parent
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
