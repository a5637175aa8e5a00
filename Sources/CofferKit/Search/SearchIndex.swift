import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The open text of each item, without case or accents. It is built at the first search.
struct SearchIndex: Index {
  fileprivate typealias Text = (entry: Entry, bytes: [UInt8])

  /// As the tree was then. Those that have been saved since are passed over, and are in `later`.
  private var first: [[Text]]?
  private var later: [Identifier: Text?] = [:]
  private var stale: Set<Identifier> = []
  private var folderTitles: [Identifier: [UInt8]] = [:]

  mutating func update(_ entry: Entry) { stale.insert(entry.id) }

  /// The live items that have each word of `query` in their path, user name, URLs, tags or the
  /// names of their attachments.
  mutating func entries(matching query: [UInt8], in snapshot: Snapshot) throws -> [Entry] {
    try catchUp(with: snapshot)
    let tree = snapshot.tree
    let words = query.folded.split { $0 <= 32 || $0 == .slash }.map { [UInt8]($0) }
    /// The words that each folder's path does not supply.
    var wanted: [Identifier: [[UInt8]]] = [Tree.top: words]
    func missing(above entry: Entry) -> [[UInt8]] {
      if let known = wanted[tree.parent(of: entry)] { return known }
      let titles = tree.ancestors(of: entry).map(\.title.bytes.folded)
      let rest = words.filter { word in !titles.contains { $0.includes(word) } }
      wanted[tree.parent(of: entry)] = rest
      return rest
    }
    // A word that no folder has rules most items out before they are looked up.
    let own = words.filter { word in !folderTitles.values.contains { $0.includes(word) } }
    func matches(_ text: Text) -> Bool {
      own.allSatisfy(text.bytes.includes)
        && missing(above: text.entry).allSatisfy(text.bytes.includes)
    }
    // A record can be in a segment and in the root, or in both ledgers.
    var seen = Set(later.keys)
    let unchanged = (first ?? []).joined().filter {
      matches($0) && seen.insert($0.entry.id).inserted
    }
    return (unchanged + later.values.compactMap(\.self).filter(matches)).map(\.entry)
  }

  private mutating func catchUp(with snapshot: Snapshot) throws {
    let tree = snapshot.tree
    if first == nil {
      // A segment's records lie together in memory, and so are quicker to go through in that order.
      let ledgers = snapshot.ledgers.map(\.ledger)
      let groups =
        ledgers.flatMap(\.recordsBySegment) + ledgers.map(\.recentRecords) + [
          Array(tree.locks.keys)
        ]
      let parts = try groups.parallelMap { ids in
        let (entries, reader) = (ids.compactMap { tree.entries[$0] }, TextReader())
        return (
          texts: try entries.compactMap { try reader.text(of: $0, in: tree) },
          folders: entries.filter(\.isFolder)
        )
      }
      first = parts.map(\.texts)
      for folder in parts.flatMap(\.folders) { folderTitles[folder.id] = folder.title.bytes.folded }
    }
    let reader = TextReader()
    for id in stale {
      let entry = tree.entries[id]
      if let entry, entry.isFolder { folderTitles[id] = entry.title.bytes.folded }
      later.updateValue(try entry.flatMap { try reader.text(of: $0, in: tree) }, forKey: id)
    }
    stale = []
  }

}

/// Draws the open text out of items. Each thread has its own, since threads that compare with the same
/// names contend for their counts of references.
private struct TextReader {
  private let title = Name(Field.title.text)
  private let username = Name(Field.username.text)
  private let urls = Name(Field.urls.text)
  private let families = [Field.tag, Field.attachment].map { Array($0("").bytes) }

  func text(of entry: Entry, in tree: Tree) throws -> SearchIndex.Text? {
    guard !entry.isFolder, tree.isLive(entry) else { return nil }
    var text: [UInt8] = []
    text.reserveCapacity(128)
    try entry.forEachValue { field, data in
      if field == title || field == username {
        text += data
      } else if field == urls {
        var list = ByteReader(data)
        for _ in 0..<((try? list.count()) ?? 0) {
          text += (try? list.blob()) ?? []
          text.append(0)
        }
      } else if let family = families.first(where: { field.bytes.starts(with: $0) }) {
        text += field.bytes.dropFirst(family.count)
      }
      text.append(0)
    }
    return (entry, text.folded)
  }
}

extension Snapshot {
  func entries(matching query: [UInt8]) throws -> [Entry] {
    try consult(SearchIndex.self) { try $0.entries(matching: query, in: self) }
  }
}
