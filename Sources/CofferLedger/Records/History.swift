import CofferCrypto
import CofferModel
import CofferSystem

/// A record's edits, in the order of ``Edit/precedes(_:_:)``: the older ones of a long record in
/// chapters, and then the recent ones. What the chapters come to is worked out once, so reading or
/// changing a value costs the same however many there are.
///
/// Where a chapter ends follows from the edits alone, so every device stores a record alike.
struct History: Sendable, Equatable {
  /// A chapter ends with the edit that brings it to this weight.
  static let chapterWeight = 16 << 10

  private struct Summary: Sendable {
    var chapters: [(row: Chapter, edits: [Edit])] = []
    var heads = Heads()
    var marks: [Edit] = []
    var (count, versions, hasLatest) = (0, 0, false)
    var firstChange: Edit?
    var lastVersion: Edit?

    mutating func add(_ row: Chapter, _ edits: [Edit]) {
      chapters.append((row, edits))
      count += edits.count
      for edit in edits {
        heads.add(edit)
        if edit.kind != .change { marks.append(edit) } else { firstChange = firstChange ?? edit }
        if edit.isVersion { (versions, lastVersion) = (versions + 1, edit) }
        hasLatest = hasLatest || edit.hasLatest
      }
    }
  }

  /// Most records have no chapter, and so pay for one pointer.
  private final class Past: Sendable {
    let summary: Summary
    init(_ summary: Summary) { self.summary = summary }
  }

  private var past: Past?
  private(set) var recent: [Edit] = []

  init(recent: [Edit] = []) { self.recent = recent }

  /// As it is stored.
  init(chapters: [Chapter], recent: [Edit]) throws {
    self.recent = recent
    guard !chapters.isEmpty else { return }
    var summary = Summary()
    for row in chapters { summary.add(row, try [Edit](decoding: row.content)) }
    past = Past(summary)
  }

  static func == (a: Self, b: Self) -> Bool {
    let shared = a.countShared(with: b)
    return a.edits(after: shared) == b.edits(after: shared)
  }

  // MARK: Reading

  var all: [Edit] { edits(after: 0) }
  var count: Int { (past?.summary.count ?? 0) + recent.count }
  var last: Edit? { recent.last ?? parts.last?.edits.last }
  var chapters: [Chapter] { parts.map(\.row) }

  /// The edits that are no changes.
  var marks: [Edit] { (past?.summary.marks ?? []) + recent.filter { $0.kind != .change } }
  var firstChange: Edit? { past?.summary.firstChange ?? recent.first { $0.kind == .change } }
  var lastVersion: Edit? { recent.last(where: \.isVersion) ?? past?.summary.lastVersion }
  var versionCount: Int { (past?.summary.versions ?? 0) + recent.count(where: \.isVersion) }
  var hasLatest: Bool { past?.summary.hasLatest == true || recent.contains(where: \.hasLatest) }

  /// The one edit of a record that has no other, as most have not.
  var only: Edit? { past == nil && recent.count == 1 ? recent[0] : nil }

  var heads: Heads { recent.reduce(into: past?.summary.heads ?? Heads()) { $0.add($1) } }

  func heads(of field: Name) -> FieldHeads {
    var heads = past?.summary.heads[field] ?? FieldHeads()
    for edit in recent {
      if let value = edit.value(of: field) { heads.add(Head(value, of: edit)) }
    }
    return heads
  }

  /// The edits of each that are not in the chapters with which both begin.
  func differences(from other: History) -> (own: [Edit], other: [Edit]) {
    let shared = countShared(with: other)
    return (edits(after: shared), other.edits(after: shared))
  }

  // MARK: Changing

  mutating func append(_ edit: Edit, of owner: Identifier) {
    recent.append(edit)
    endChapters(of: owner)
  }

  mutating func merge(_ other: History, of owner: Identifier) {
    let (own, others) = differences(from: other)
    replace(after: countShared(with: other), with: Edit.union(own + others), of: owner)
  }

  /// - Parameter edits: In order, and each once.
  mutating func replaceAll(with edits: [Edit], of owner: Identifier) {
    var (kept, rest) = (0, edits[...])
    for part in parts {
      guard rest.starts(with: part.edits) else { break }
      (kept, rest) = (kept + 1, rest.dropFirst(part.edits.count))
    }
    replace(after: kept, with: kept == 0 ? edits : Array(rest), of: owner)
  }

  private var parts: [(row: Chapter, edits: [Edit])] { past?.summary.chapters ?? [] }

  private func countShared(with other: History) -> Int {
    past === other.past ? parts.count : zip(parts, other.parts).prefix { $0.row == $1.row }.count
  }

  private func edits(after chapters: Int) -> [Edit] {
    chapters == parts.count ? recent : parts.dropFirst(chapters).flatMap(\.edits) + recent
  }

  private mutating func replace(after kept: Int, with edits: [Edit], of owner: Identifier) {
    if kept < parts.count {
      let summary = parts.prefix(kept).reduce(into: Summary()) { $0.add($1.row, $1.edits) }
      past = kept == 0 ? nil : Past(summary)
    }
    recent = edits
    endChapters(of: owner)
  }

  private mutating func endChapters(of owner: Identifier) {
    var (summary, start, weight) = (Summary?.none, 0, 0)
    for index in recent.indices {
      weight += recent[index].weight
      guard weight >= Self.chapterWeight else { continue }
      let edits = Array(recent[start...index])
      let row = Chapter(edits.encoded, of: owner)
      summary = summary.take() ?? past?.summary ?? Summary()
      // Read back, its values lie in the row, and so are in memory once.
      summary?.add(row, (try? [Edit](decoding: row.content)) ?? edits)
      (start, weight) = (index + 1, 0)
    }
    guard let summary else { return }
    (past, recent) = (Past(summary), Array(recent[start...]))
  }
}
