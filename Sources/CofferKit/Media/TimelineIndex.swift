import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The order of a timeline. It is kept until the catalog changes, so a page costs only its tiles.
struct TimelineIndex: Sendable {
  struct Scope: Hashable {
    /// Nil for the whole vault.
    var folders: [Identifier]?
    var album: String?
    var isFavoritesOnly = false
    /// Words that each picture has to have.
    var query: String?
    var isForPhone = false
  }

  private let scope: Scope
  private(set) var rows: [(time: Int64, id: Identifier)] = []
  private var days: [Timeline.Day] = []

  fileprivate init(_ scope: Scope, in snapshot: Snapshot) throws {
    self.scope = scope
    var done: Set<Identifier> = []
    for entry in try scope.members(in: snapshot) where !done.contains(entry.id) {
      let stack = scope.stack(of: entry, in: snapshot)
      let members = stack.members
      if members.count > 1 { done.formUnion(members.map(\.id)) }
      if let media = stack.media(of: members[0]) { rows.append((media.wallClock, members[0].id)) }
    }
    rows.sort { $0.time != $1.time ? $0.time > $1.time : $0.id < $1.id }
    for row in rows {
      let number = Int((Double(row.time) / 86_400).rounded(.down))
      if days.last?.number != number { days.append(Timeline.Day(number: number, count: 0)) }
      days[days.count - 1].count += 1
    }
  }

  func page(_ range: Range<Int>, withDays: Bool, in snapshot: Snapshot) -> Timeline {
    let tiles = rows[range.clamped(to: rows.indices)].compactMap { row -> Timeline.Tile? in
      guard let entry = snapshot.tree.entries[row.id] else { return nil }
      let stack = scope.stack(of: entry, in: snapshot)
      guard var media = stack.media(of: entry) else { return nil }
      let shots = stack.members.compactMap(\.shot)
      media.albums = Set(shots.flatMap(\.media.albums)).sorted()
      return Timeline.Tile(
        id: entry.id.description, title: entry.title.text,
        isFavorite: shots.contains(where: \.isFavorite), media: media)
    }
    return Timeline(tiles: tiles, days: withDays ? days : [])
  }
}

extension TimelineIndex.Scope {
  /// The pictures and films that belong. Any one of a stack brings its tile.
  fileprivate func members(in snapshot: Snapshot) throws -> [Entry] {
    let tree = snapshot.tree
    let candidates: [Entry] =
      if let query {
        try snapshot.matches(for: Query(query), forgiving: false).map(\.entry).filter { entry in
          folders.map { $0.contains(where: tree.ancestors(of: entry).map(\.id).contains) } ?? true
        }
      } else {
        folders.map(tree.descendants) ?? Array(tree.entries.values)
      }
    // What a locked folder holds shows only in that folder, and in the albums that it was put in.
    let ownLocks = (folders ?? []).compactMap { tree.entries[$0] }.map(snapshot.lockedFolder)
    return candidates.filter { entry in
      guard let shot = entry.shot, tree.isLive(entry), shot.isFavorite || !isFavoritesOnly,
        !isForPhone || snapshot.mayReachPhone(entry)
      else { return false }
      if let album { return shot.media.albums.contains(album) }
      return tree.protection(of: entry.id).lock == nil
        || ownLocks.contains(snapshot.lockedFolder(around: entry))
    }
  }

  /// A phone is told of no file that is out of its reach.
  fileprivate func stack(of entry: Entry, in snapshot: Snapshot) -> Stack {
    let stack = snapshot.stack(of: entry)
    return isForPhone ? stack.keeping(where: snapshot.mayReachPhone) : stack
  }
}

/// The timelines that have been asked for since the last change.
private struct Timelines: Index {
  var byScope: [TimelineIndex.Scope: TimelineIndex] = [:]

  mutating func update(_ entry: Entry) { byScope = [:] }
}

extension Snapshot {
  func timeline(of scope: TimelineIndex.Scope) throws -> TimelineIndex {
    if let known = consult(Timelines.self, { $0.byScope[scope] }) { return known }
    let index = try TimelineIndex(scope, in: self)
    consult(Timelines.self) {
      if $0.byScope.count > 16 { $0.byScope = [:] }
      $0.byScope[scope] = index
    }
    return index
  }

  /// The nearest folder with a password of its own that an entry is, or is in.
  fileprivate func lockedFolder(around entry: Entry) -> Identifier? {
    ([entry] + tree.ancestors(of: entry)).first { tree.locks[$0.id] != nil }?.id
  }
}
