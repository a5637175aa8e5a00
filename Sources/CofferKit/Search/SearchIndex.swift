import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Where a search looks.
enum SearchScope {
  /// Paths, labels, notes and plain fields. This is what a name can mean.
  case items
  /// Also the days, albums, cameras and places of pictures, and what they and PDFs say.
  case everything
}

/// The text of each item, without case or accents. It is built at the first search.
struct SearchIndex: Index {
  /// What is saved later goes on further pages. After so many, all are made anew.
  private static let mostLaterPages = 64
  private static let pageSize = 4096

  /// An item stays on its page when it changes, and is passed over there.
  private var pages: [SearchPage]?
  private var laterPages = 0
  private var stale: Set<Identifier> = []
  private var folderTitles: [Identifier: [UInt8]] = [:]
  private let key = Key<Role.Sealing>.random()

  mutating func update(_ entry: Entry) {
    stale.insert(entry.id)
    guard entry.type == .file else { return }
    for index in pages?.indices ?? 0..<0 { pages?[index].dropWords(of: entry.id) }
  }

  /// The live items that have every word, in no order.
  mutating func matches(
    for query: Query, in scope: SearchScope, forgiving: Bool, of snapshot: Snapshot
  ) throws -> [SearchHit] {
    var pages = try catchUp(with: snapshot)
    let tree = snapshot.tree
    if scope == .everything, !pages.allSatisfy(\.isComplete) {
      pages = try pages.parallelMap { [key] in $0.completed(in: snapshot, key: key) }
      self.pages = pages
    }
    let folders = FolderScores(for: query, forgiving: forgiving, titles: folderTitles, in: tree)
    let search: @Sendable (SearchPage) throws -> [SearchHit] = { [key] in
      try $0.matches(for: query, in: scope, forgiving: forgiving, folders, key: key)
    }
    // Threads cost more than a plain pass over open text does.
    let isLong = pages.count > 4 && (forgiving || pages.contains(where: \.hasSealedText))
    // A record can be in a segment and in the root, or in both ledgers.
    var seen: Set<Identifier> = []
    return try (isLong ? pages.parallelMap(search) : pages.map(search)).joined().filter {
      tree.entries[$0.entry.id] === $0.entry && seen.insert($0.entry.id).inserted
    }
  }

  private mutating func catchUp(with snapshot: Snapshot) throws -> [SearchPage] {
    if laterPages >= Self.mostLaterPages { (pages, laterPages, folderTitles) = (nil, 0, [:]) }
    if let pages, stale.isEmpty { return pages }
    // A segment's records lie together in memory, and so are quicker to go through in that order.
    let (ledgers, tree) = (snapshot.ledgers.map(\.ledger), snapshot.tree)
    let groups =
      pages != nil
      ? [Array(stale)]
      : ledgers.flatMap(\.recordsBySegment) + ledgers.map(\.recentRecords) + [
        Array(tree.locks.keys)
      ]
    let batches = groups.flatMap { ids in
      stride(from: 0, to: ids.count, by: Self.pageSize).map { ids[$0...].prefix(Self.pageSize) }
    }
    let parts = try batches.parallelMap { [key] ids in
      let entries = ids.compactMap { tree.entries[$0] }
      return (
        page: try SearchPage(of: entries, in: snapshot, key: key),
        folders: entries.filter(\.isFolder)
      )
    }
    for folder in parts.flatMap(\.folders) { folderTitles[folder.id] = folder.title.bytes.folded }
    if pages != nil { laterPages += parts.count }
    let all = (pages ?? []) + parts.map(\.page)
    (pages, stale) = (all, [])
    return all
  }
}

extension Snapshot {
  /// The live items that have every word, the best first.
  ///
  /// - Parameter forgiving: Whether to allow for typos, if nothing matches without.
  func matches(for query: Query, in scope: SearchScope = .everything, forgiving: Bool) throws
    -> [SearchHit]
  {
    // It is taken out, since it consults the index of stacks.
    var index = consult(SearchIndex.self) { exchange(&$0, with: SearchIndex()) }
    defer { consult(SearchIndex.self) { $0 = index } }
    func search(forgiving: Bool) throws -> [SearchHit] {
      try index.matches(for: query, in: scope, forgiving: forgiving, of: self)
    }
    var found = try search(forgiving: false)
    if found.isEmpty && forgiving { found = try search(forgiving: true) }
    return found.ranked
  }

  /// In the same order, but that of those with one score and one title, a favourite comes first, and
  /// then the first by path.
  func describe(_ matches: some Collection<SearchHit>) throws -> [Item] {
    var (items, rest) = ([Item](), matches[...])
    while let first = rest.first {
      let tied = rest.prefix { $0.score == first.score && $0.title == first.title }
      let described = try tied.map { try describe($0.entry) }
      let sorted = described.count == 1 ? described : described.sortedByPath
      items += sorted.filter(\.isFavorite) + sorted.filter { !$0.isFavorite }
      rest = rest[tied.endIndex...]
    }
    return items
  }
}
