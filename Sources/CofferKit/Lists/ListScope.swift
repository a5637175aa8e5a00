import CofferCatalog
import CofferCrypto

/// Which items a list has. Each condition narrows it.
package struct ListScope: Codable, Sendable {
  /// How long a list of recent items is.
  static let recentCount = 50

  package var type: ItemType?
  package var tag: String?
  /// With all that is in it, at any depth.
  package var folder: ItemPath?
  package var isFavoritesOnly = false
  package var isWithoutFiles = false
  /// Makes it a short list, in which these ids come before the rest.
  package var recent: [String]?

  package init() {}

  func rows(by order: ListOrder, in snapshot: Snapshot) throws -> [ListRow] {
    let tree = snapshot.tree
    let holders = try folder.map { path in
      try snapshot.requireOpen(path)
      let named = try snapshot.folder(path).map(\.id)
      return Set(named + Snapshot.folders(among: tree.descendants(of: named)))
    }
    let rows = try snapshot.rows(by: order).filter { row in
      (row.isFavorite || !isFavoritesOnly) && tag.map(row.tags.contains) != false
        && (type == nil || row.entry.type == type) && !(isWithoutFiles && row.entry.type == .file)
        && holders?.contains(tree.parent(of: row.entry)) != false
    }
    guard let recent else { return rows }
    let ids = recent.prefix(Self.recentCount).compactMap { Identifier(hex: $0.utf8) }
    let places = Dictionary(zip(ids, ids.indices)) { first, _ in first }
    let leading = rows.compactMap { row in places[row.id].map { (place: $0, row: row) } }
    let rest = rows.lazy.filter { places[$0.id] == nil }.prefix(Self.recentCount - leading.count)
    return leading.sorted { $0.place < $1.place }.map(\.row) + rest
  }
}
