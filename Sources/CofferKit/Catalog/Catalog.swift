import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferSystem

/// A vault's items: its ledgers, and as one tree, all in them that the keys at hand can open.
struct Catalog: Sendable {
  var shared: Ledger
  /// Nil until this device keeps a device-only or fading item, or while its key is out of reach.
  var local: Ledger?
  /// Why items that the store has cannot be seen here, if there are any.
  var absence: CofferError?

  /// The keys of the locked folders that are open, by the keys' ids.
  var folderKeys: [Identifier: Key<Role.Sealing>]
  let dayKeys: DayKeys

  // All that follows is drawn from the above by `show(at:)`, and kept up by `save`.

  var tree = Tree() {
    didSet { timelines = [:] }
  }
  var timelines: [TimelineIndex.Scope: TimelineIndex] = [:]
  var search = SearchIndex()
  var sites = SiteIndex()
  /// The records that are not in the tree for want of a key, each with the folder key it is under.
  var hidden: [Identifier: Identifier?] = [:]
  /// The keys of the locked folders that hide records which are not under them yet.
  var exposed: Set<Identifier> = []
  /// The records that have faded or been replaced by a copy, and only wait to be purged, each
  /// with that copy.
  var finished: [Identifier: Identifier?] = [:]
  var strays: [Identifier: Stray] = [:]
  /// When the next of the tree's items fades.
  var nextFade: Instant?
  /// What the person should know about fading items that are kept out of sight.
  var fadeProblem: String?
  /// And about other items that are.
  var warnings: Set<String> = []

  var ledgers: [(side: Side, ledger: Ledger)] {
    [(.shared, shared)] + (local.map { [(.local, $0)] } ?? [])
  }

  /// Whether every record of the ledgers at hand is here.
  var isComplete: Bool {
    shared.isComplete && local?.isComplete != false && absence?.kind != .damaged
  }

  var isChanged: Bool { shared.isChanged || local?.isChanged == true }

  var isUnsettled: Bool { shared.isUnsettled || local?.isUnsettled == true }

  func ledger(_ side: Side) -> Ledger? { side == .shared ? shared : local }

  mutating func change<Result>(_ side: Side, _ body: (inout Ledger) throws -> Result) throws
    -> Result
  {
    if side == .shared { return try body(&shared) }
    guard var ledger = local.take() else { throw absence ?? CofferError(Malformed()) }
    defer { local = ledger }
    return try body(&ledger)
  }

  /// Stores a record where it is kept already, or if it is new, as its folder and `keeping` ask.
  @discardableResult
  mutating func save(_ record: Record, keeping: Shelter = Shelter()) throws -> Entry {
    let old = tree.entries[record.id]
    var shelter = old == nil ? keeping : tree.shelter(of: record.id)
    if !tree.locks.isEmpty, case let parent = record.parent, parent != old?.parent,
      record.presence != .purged
    {
      let lock = tree.lock(inside: parent)
      guard old == nil || lock == shelter.lock else {
        throw CofferError(
          .invalid,
          "That would cross the edge of a locked folder. Restore it on its own side with --to, then move it."
        )
      }
      shelter.lock = lock
    }
    return try save(record, in: shelter)
  }

  /// Stores a record in just that shelter.
  @discardableResult
  mutating func save(_ record: Record, in shelter: Shelter) throws -> Entry {
    let stored = shelter.isEnveloped ? try envelop(record, in: shelter) : record
    let saved = try change(shelter.side) { $0.save(stored) }
    let entry = shelter.isEnveloped ? Entry(record) : saved
    tree.update(entry, in: shelter)
    search.update(entry)
    sites.update(entry)
    if let deadline = shelter.fade?.deadline { nextFade = min(nextFade ?? deadline, deadline) }
    return entry
  }

  /// Purges a record that is not in the tree.
  mutating func purgeUnseen(
    _ id: Identifier, becoming successor: Identifier? = nil, at now: Instant
  ) throws {
    try change(shared.entries[id] == nil ? .local : .shared) { ledger in
      guard var record = try ledger.entries[id]?.record, record.presence != .purged else { return }
      record.purge(becoming: successor, at: now)
      ledger.save(record)
    }
    hidden.removeValue(forKey: id)
    finished.removeValue(forKey: id)
  }

  func requireComplete(to action: String) throws {
    guard isComplete else { throw CofferError.unsafe(to: action) }
  }
}

extension CofferError {
  static func unsafe(to action: String) -> CofferError {
    CofferError(
      .damaged,
      "Part of the catalog cannot be read, so it is not safe to \(action). \(verifyAdvice)")
  }
}
