import CofferCatalog
import CofferCrypto
import CofferLedger

/// The open text of each item, without case or accents. It is built at the first search.
struct SearchIndex: Index {
  private var texts: [Identifier: [UInt8]] = [:]
  private var folderTitles: [Identifier: [UInt8]] = [:]
  private var stale: Set<Identifier>?

  mutating func update(_ entry: Entry) {
    texts[entry.id] = nil
    stale?.insert(entry.id)
  }

  /// The live items that have each word of `query` in their path, user name, URLs, tags or the
  /// names of their attachments.
  mutating func entries(matching query: [UInt8], in tree: Tree) throws -> [Entry] {
    for id in stale ?? Set(tree.entries.keys) {
      guard let entry = tree.entries[id] else { continue }
      if entry.isFolder {
        folderTitles[id] = entry.title.bytes.folded
      } else if tree.isLive(entry) {
        texts[id] = try Self.text(of: entry)
      }
    }
    stale = []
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
    return texts.compactMap { id, text -> Entry? in
      guard own.allSatisfy(text.includes), let entry = tree.entries[id] else { return nil }
      return missing(above: entry).allSatisfy(text.includes) ? entry : nil
    }
  }

  private static func text(of entry: Entry) throws -> [UInt8] {
    var text: [UInt8] = []
    for value in try entry.record.values {
      if value.field == Field.title || value.field == Field.username {
        text += value.data
      } else if value.field == Field.urls {
        text += urls(in: value).map(\.bytes).joined(separator: [0])
      } else if let name = Field.tag.member(value.field) ?? Field.attachment.member(value.field) {
        text += name.bytes
      }
      text.append(0)
    }
    return text.folded
  }
}

extension Snapshot {
  func entries(matching query: [UInt8]) throws -> [Entry] {
    try consult(SearchIndex.self) { try $0.entries(matching: query, in: tree) }
  }
}
