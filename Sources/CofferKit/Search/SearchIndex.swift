import CofferCatalog
import CofferCrypto
import CofferLedger

/// The open text of each item, without case or accents. It is built at the first search.
struct SearchIndex: Index {
  private typealias Text = (entry: Entry, bytes: [UInt8])

  /// As the tree was then. Those that have been saved since are passed over, and are in `later`.
  private var first: [Text]?
  private var later: [Identifier: Text?] = [:]
  private var stale: Set<Identifier> = []
  private var folderTitles: [Identifier: [UInt8]] = [:]

  mutating func update(_ entry: Entry) { stale.insert(entry.id) }

  /// The live items that have each word of `query` in their path, user name, URLs, tags or the
  /// names of their attachments.
  mutating func entries(matching query: [UInt8], in tree: Tree) throws -> [Entry] {
    try catchUp(with: tree)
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
    let unchanged = (first ?? []).filter { matches($0) && later[$0.entry.id] == nil }
    return (unchanged + later.values.compactMap(\.self).filter(matches)).map(\.entry)
  }

  private mutating func catchUp(with tree: Tree) throws {
    if first == nil {
      let all = Array(tree.entries.values)
      first = try stride(from: 0, to: all.count, by: 4096).parallelMap { start in
        try all[start...].prefix(4096).compactMap { try Self.text(of: $0, in: tree) }
      }.flatMap(\.self)
      for entry in all where entry.isFolder { folderTitles[entry.id] = entry.title.bytes.folded }
    }
    for id in stale {
      let entry = tree.entries[id]
      if let entry, entry.isFolder { folderTitles[id] = entry.title.bytes.folded }
      later.updateValue(try entry.flatMap { try Self.text(of: $0, in: tree) }, forKey: id)
    }
    stale = []
  }

  private static func text(of entry: Entry, in tree: Tree) throws -> Text? {
    guard !entry.isFolder, tree.isLive(entry) else { return nil }
    var text: [UInt8] = []
    text.reserveCapacity(128)
    try entry.forEachValue { field, data in
      if field == Field.title || field == Field.username {
        text += data
      } else if field == Field.urls {
        for url in urls(in: Value(field: field, form: .open, data: data)) {
          text += url.bytes
          text.append(0)
        }
      } else if let name = Field.tag.member(field) ?? Field.attachment.member(field) {
        text += name.bytes
      }
      text.append(0)
    }
    return (entry, text.folded)
  }
}

extension Snapshot {
  func entries(matching query: [UInt8]) throws -> [Entry] {
    try consult(SearchIndex.self) { try $0.entries(matching: query, in: tree) }
  }
}
