import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

/// The files that an agent has yet to examine. It knows them only by their ids and dates.
struct Backlog {
  /// A file on which workers have crashed or stalled so often is left until somebody asks.
  static let mostSetbacks = 3

  /// For each kind, the items that it is due for.
  private var due: [ExaminationKind: [Identifier: (content: Identifier, date: Instant)]] = [:]
  /// The contents that have had their turn, and so are still due only if that failed.
  private var settled: [ExaminationKind: Set<Identifier>] = [:]

  /// Takes note of what has been saved, or has come into sight. It costs nothing if nothing has.
  mutating func update(from catalog: Catalog) throws {
    let (entries, isAll) = try catalog.read { snapshot in
      snapshot.consult(Arrivals.self) { $0.take(from: snapshot.tree) }
    }
    if isAll { due = [:] }
    for entry in entries where entry.type == .file && entry.presence == .live {
      guard let record = try? entry.record, let content = record.content else { continue }
      let note = record.note(on: content.stream)
      for kind in ExaminationKind.allCases {
        let isDue = Self.isDue(kind, after: note)
        due[kind, default: [:]][entry.id] = isDue ? (content.stream, content.date) : nil
      }
    }
  }

  /// The newest files that a kind is due for.
  mutating func next(_ kind: ExaminationKind, atMost count: Int, in vault: Vault) throws
    -> [FileToExamine]
  {
    let waiting = (due[kind] ?? [:]).filter { settled[kind]?.contains($1.content) != true }
    guard !waiting.isEmpty else { return [] }
    let ids = waiting.sorted { $0.value.date > $1.value.date }.prefix(count).map(\.key)
    let tree = try vault.catalog.read { $0.tree }
    return ids.compactMap { id in
      // One that cannot be opened is for `verify` to name.
      let subject = tree.entries[id].flatMap { entry in
        try? FileToExamine(entry, in: tree, of: vault) { Self.isDue(kind, after: $0) }
      }
      if subject == nil { due[kind]?[id] = nil }
      return subject
    }
  }

  mutating func settle(_ contents: [Identifier], for kind: ExaminationKind) {
    settled[kind, default: []].formUnion(contents)
  }

  /// Gives those that have failed another turn.
  mutating func forgive() { settled = [:] }

  private static func isDue(_ kind: ExaminationKind, after note: MediaNote?) -> Bool {
    kind.isDue(after: note) && (note?.findings.setbacks ?? 0) < mostSetbacks
  }
}

/// The files that have been saved since the last look.
private struct Arrivals: Index {
  /// Nil before the first look at a tree.
  private var saved: Set<Identifier>?

  mutating func update(_ entry: Entry) { if entry.type == .file { saved?.insert(entry.id) } }

  mutating func take(from tree: Tree) -> (entries: [Entry], isAll: Bool) {
    defer { self.saved = [] }
    guard let saved else { return (Array(tree.entries.values), true) }
    return (saved.compactMap { tree.entries[$0] }, false)
  }
}
