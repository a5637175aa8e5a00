import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The order of a timeline. It is kept until the catalog changes, so a page costs only its tiles.
struct TimelineIndex: Sendable {
  struct Scope: Hashable {
    /// Nil for the whole vault.
    let folders: [Identifier]?
    let isFavoritesOnly: Bool
  }

  private var rows: [(time: Int64, id: Identifier)] = []
  private var months: [Timeline.Month] = []

  init(_ scope: Scope, in tree: Tree) {
    func add(_ entry: Entry) {
      guard let shot = entry.shot, tree.isLive(entry), shot.isFavorite || !scope.isFavoritesOnly
      else { return }
      if shot.facts.format.kind == .film, let still = tree.otherHalf(of: entry)?.shot,
        still.isFavorite || !scope.isFavoritesOnly
      {
        return
      }
      rows.append((shot.facts.taken?.wallClock ?? shot.date.wallClock, entry.id))
    }
    if let folders = scope.folders {
      tree.descendants(of: folders).forEach(add)
    } else {
      tree.entries.values.forEach(add)
    }
    rows.sort { $0.time != $1.time ? $0.time > $1.time : $0.id < $1.id }
    var start: Int64?
    for row in rows {
      if start.map({ row.time < $0 }) ?? true {
        let month = Instant(seconds: row.time).month
        start = month.start.seconds
        months.append(Timeline.Month(year: month.year, month: month.number, count: 0))
      }
      months[months.count - 1].count += 1
    }
  }

  func page(_ range: Range<Int>, in tree: Tree) -> Timeline {
    let tiles = rows[range.clamped(to: rows.indices)].compactMap { time, id -> Timeline.Tile? in
      guard let entry = tree.entries[id], let media = tree.media(of: entry) else { return nil }
      return Timeline.Tile(
        id: id.description, title: entry.title.text, time: Int(time),
        isFavorite: entry.shot?.isFavorite == true, media: media)
    }
    return Timeline(tiles: tiles, months: months)
  }
}

/// The timelines that have been asked for since the last change.
struct Timelines: Index {
  private var byScope: [TimelineIndex.Scope: TimelineIndex] = [:]

  mutating func update(_ entry: Entry) { byScope = [:] }

  mutating func index(of scope: TimelineIndex.Scope, in tree: Tree) -> TimelineIndex {
    let index = byScope[scope] ?? TimelineIndex(scope, in: tree)
    if byScope.count > 16 { byScope = [:] }
    byScope[scope] = index
    return index
  }
}
