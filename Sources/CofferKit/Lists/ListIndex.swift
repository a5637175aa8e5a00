import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// What lists choose and sort items by, so that a page of one costs little more than its rows.
/// It is built when a list is first asked for.
struct ListIndex: Index {
  /// Those that have been asked for, each with every live item.
  private var sorted: [ListOrder: [ListRow]] = [:]
  private var stale: Set<Identifier> = []

  mutating func update(_ entry: Entry) { stale.insert(entry.id) }

  /// The live items and files.
  mutating func rows(by order: ListOrder, in tree: Tree) throws -> [ListRow] {
    try catchUp(with: tree)
    if let known = sorted[order] { return known }
    let rows = try (sorted.values.first ?? Self.read(Array(tree.entries.values), in: tree))
      .sorted(by: order.precedes)
    sorted[order] = rows
    return rows
  }

  private mutating func catchUp(with tree: Tree) throws {
    if !stale.isEmpty && !sorted.isEmpty {
      let saved = try Self.read(stale.compactMap { tree.entries[$0] }, in: tree)
      for (order, rows) in sorted {
        // What is nearly in order is sorted in one pass.
        sorted[order] = (rows.filter { !stale.contains($0.id) } + saved).sorted(by: order.precedes)
      }
    }
    stale = []
  }

  private static func read(_ entries: [Entry], in tree: Tree) throws -> [ListRow] {
    let items = entries.filter { !$0.isFolder && tree.isLive($0) }
    let batches = stride(from: 0, to: items.count, by: 1024).map { items[$0...].prefix(1024) }
    return try batches.parallelMap { try $0.map(ListRow.init) }.flatMap(\.self)
  }
}

extension Snapshot {
  func rows(by order: ListOrder) throws -> [ListRow] {
    try consult(ListIndex.self) { try $0.rows(by: order, in: tree) }
  }
}
