import CofferBlocks
import CofferCrypto
import Synchronization

/// For each data block, the records that have a stream there. It is drawn from all records when it
/// is first needed, and then follows each change, so that nobody has to decode them all again.
struct BlockIndex: Sendable {
  struct Tenancy {
    var owners: Set<Identifier> = []
    /// How many of them have the block's digest.
    var digests = 0
  }

  typealias Tenancies = [BlockName: Tenancy]

  private final class Cell: Sendable {
    let tenancies: Mutex<Tenancies?>

    init(_ tenancies: Tenancies?) { self.tenancies = Mutex(tenancies) }
  }

  /// Copies of a ledger share it until their records differ, so what one has drawn serves them all.
  private var cell = Cell(nil)

  func tenancies(of entries: [Identifier: Entry]) throws -> Tenancies {
    try cell.tenancies.withLock { known in
      if let known { return known }
      var all = Tenancies()
      for entry in entries.values { all.add(try Footprint(of: entry)) }
      known = all
      return all
    }
  }

  mutating func replace(_ old: Entry?, with new: Entry) throws {
    guard old?.hasStreams == true || new.hasStreams else { return }
    if !isKnownUniquelyReferenced(&cell) { cell = Cell(cell.tenancies.withLock { $0 }) }
    try cell.tenancies.withLock { known in
      guard known != nil else { return }
      let (going, coming) = (try old.map(Footprint.init), try Footprint(of: new))
      if let going { known?.remove(going) }
      known?.add(coming)
    }
  }
}

/// The blocks in which one record has streams, each once.
private struct Footprint {
  let owner: Identifier
  private(set) var blocks: [(name: BlockName, hasDigest: Bool)] = []

  init(of entry: Entry) throws {
    owner = entry.id
    guard entry.hasStreams else { return }
    let record = try entry.record
    let digested = Set(record.digests.map(\.block))
    blocks = Set(record.streams.flatMap(\.blocks)).map { ($0, digested.contains($0.prefix)) }
  }
}

extension BlockIndex.Tenancies {
  fileprivate mutating func add(_ footprint: Footprint) {
    for (name, hasDigest) in footprint.blocks {
      self[name, default: Value()].owners.insert(footprint.owner)
      if hasDigest { self[name]?.digests += 1 }
    }
  }

  fileprivate mutating func remove(_ footprint: Footprint) {
    for (name, hasDigest) in footprint.blocks {
      self[name]?.owners.remove(footprint.owner)
      if hasDigest { self[name]?.digests -= 1 }
      if self[name]?.owners.isEmpty == true { self[name] = nil }
    }
  }
}
