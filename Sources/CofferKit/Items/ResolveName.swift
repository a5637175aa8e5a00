import CofferCatalog
import CofferLedger

/// The items that a person may mean, the likeliest first.
package struct Candidates: Codable, Sendable {
  package enum Basis: Codable, Sendable {
    /// The name is the path or the id of each.
    case path
    /// The first is clearly the best match for it.
    case clearMatch
    /// The same, if the name has a typo. It could also be that of something which is not here.
    case likelyMatch
    case matches
  }

  package let basis: Basis
  package let items: [Item]
  /// How many there are, with those that are left out.
  package let count: Int
  /// Whether a folder that is locked could hold one that fits better.
  package var mayMissLocked = false
}

/// What a name means: the items with that path, or if there is no such path, what a search finds.
///
/// A path that leads into the trash or into a locked folder throws, as it does elsewhere, and is
/// never taken for some other item.
package struct ResolveName: VaultRequest, WireRequest {
  package static let name = "item.resolve-name"
  package static let policy = Policy.use

  /// What a search is to find.
  package enum Need: Codable, Sendable {
    case anything
    /// An item that has a value for this field, or with nil, for its main one.
    case field(String?)
  }

  private let path: ItemPath
  private let moreWords: [String]
  private let need: Need
  private let limit: Int

  package init(_ path: ItemPath, moreWords: [String] = [], need: Need, limit: Int) {
    (self.path, self.moreWords, self.need, self.limit) = (path, moreWords, need, max(1, limit))
  }

  package func run(in vault: Vault) throws -> Candidates {
    try vault.catalog.read { snapshot in
      try (moreWords.isEmpty ? atPath(in: snapshot) : nil) ?? search(in: snapshot)
    }
  }

  private func atPath(in snapshot: Snapshot) throws -> Candidates? {
    let named = path.isFolderOnly ? [] : snapshot.entries(named: path).filter { !$0.isFolder }
    if named.isEmpty, try snapshot.isUnknown(path) { return nil }
    let found = named.isEmpty ? [try snapshot.target(path)[0]] : named
    let items = try found.prefix(limit).map(snapshot.describe)
    return Candidates(
      basis: .path, items: items.sorted { "\($0.path)" < "\($1.path)" }, count: found.count)
  }

  private func search(in snapshot: Snapshot) throws -> Candidates {
    let query = try Query((path.names.map(\.text) + moreWords).joined(separator: " "))
    let all =
      query.words.isEmpty ? [] : try snapshot.matches(for: query, in: .items, forgiving: true)
    var found = try all.filter { try isWanted($0.entry, in: snapshot) }
    // If the item that is plainly meant lacks the field, one that barely fits does not stand in for it.
    if all.first?.weakest ?? 0 >= Score.plain, found.first?.weakest ?? 0 < Score.plain {
      found = []
    }
    // A site's password is wanted more than the secret of its code, unless the code fits better.
    if case .field(nil) = need, let best = found.first,
      found.contains(where: { $0.entry.type != .otp && best.score - $0.score < Score.clearLead })
    {
      found.removeAll { $0.entry.type == .otp }
    }
    let leads =
      found.count == 1 || found.count > 1 && found[0].score - found[1].score >= Score.clearLead
    let isWholeTitle = found.first.map { query.isAll(of: $0.title.bytes) } ?? false
    return Candidates(
      basis: leads ? basis(of: found[0], for: query, in: snapshot) : .matches,
      items: try snapshot.describe(found.prefix(limit)), count: found.count,
      mayMissLocked: !isWholeTitle && snapshot.hasClosedFolder)
  }

  /// How sure a match is that leads the others, given that the item which is meant may not be here. A
  /// typo is trusted only for a whole word of a title, since `gitea` is not GitLab; and not in a path,
  /// or beside a folder that is locked.
  private func basis(of best: SearchHit, for query: Query, in snapshot: Snapshot)
    -> Candidates.Basis
  {
    guard !query.isAll(of: best.title.bytes) else { return .clearMatch }
    let tree = snapshot.tree
    let isInTrash = tree.trashed.contains {
      guard let entry = tree.entries[$0], !entry.isFolder else { return false }
      let title = entry.title.bytes.folded[...]
      return query.isAll(of: title) || best.hasTypo && query.isNear(to: title)
    }
    guard !isInTrash else { return .matches }
    guard best.hasTypo else { return .clearMatch }
    guard best.weakest >= Score.of(.nearWord, in: .title), path.names.count == 1,
      !snapshot.hasClosedFolder
    else { return .matches }
    // The words that are not near to the title are in a label, letter for letter.
    let title = best.title.bytes
    let mistyped = query.words.filter { $0.nearFit(in: title) != nil }
    return switch mistyped.map({ $0.likeness(to: title) }).min() ?? .slight {
    case .plain: .clearMatch
    case .likely: .likelyMatch
    case .slight: .matches
    }
  }

  /// A main field that is empty does not hand the turn to another item, whose secret is not wanted.
  private func isWanted(_ entry: Entry, in snapshot: Snapshot) throws -> Bool {
    switch need {
    case .anything: true
    case .field(nil): entry.type != .file
    case .field(let name?): try snapshot.open(entry).has(name)
    }
  }
}
