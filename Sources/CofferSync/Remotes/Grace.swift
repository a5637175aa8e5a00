import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferModel
import CofferSystem

/// Since when each of a remote's blocks has been out of use, by the start of its name.
///
/// The store's root has room for a few thousand such notes. The rest go into a memo, so that not
/// every commit writes them.
struct Grace {
  /// How long a remote keeps a block to which nothing refers.
  private static let seconds: Int64 = 30 * 86_400

  /// Those for the root.
  private(set) var recent: [RemoteView.Idle]
  private var overflow: [RemoteView.Idle]
  private let target: Name
  /// In words.
  private let room: Int

  init(at remote: Remote, in ledger: Ledger) throws {
    (target, recent) = (remote.target, remote.view.idle)
    overflow = try ledger.state(UnusedBlocks.self)?.byTarget[target] ?? []
    room = ledger.storage.heap.geometry.blockSize / 512
  }

  var noted: Set<UInt64> { Set((overflow + recent).lazy.flatMap(\.blocks)) }

  /// The blocks that have been out of use for long enough.
  func expired(at now: Instant) -> Set<UInt64> {
    Set(
      (overflow + recent).filter { $0.since.adding(seconds: Self.seconds) <= now }.flatMap(\.blocks)
    )
  }

  /// Starts the time of those that have no note yet, and forgets all others.
  mutating func note(unused: Set<UInt64>, at now: Instant) {
    var new = unused
    func remaining(of notes: [RemoteView.Idle]) -> [RemoteView.Idle] {
      notes.compactMap { idle in
        let blocks = idle.blocks.filter { new.remove($0) != nil }
        return blocks.isEmpty ? nil : RemoteView.Idle(since: idle.since, blocks: blocks)
      }
    }
    (overflow, recent) = (remaining(of: overflow), remaining(of: recent))
    if !new.isEmpty { recent.append(RemoteView.Idle(since: now, blocks: new.sorted())) }
    if recent.reduce(0, { $0 + $1.blocks.count + 2 }) > room {
      (overflow, recent) = (overflow + recent, [])
    }
  }

  /// Stores what is not in ``recent``.
  func saveOverflow(in transaction: inout Transaction) throws {
    try transaction.setUnusedBlocks(overflow, at: target)
  }
}

/// The notes that the root has no room for.
private struct UnusedBlocks: StoreState {
  static let label = "unused-blocks"

  var byTarget: [Name: [RemoteView.Idle]] = [:]
}

extension UnusedBlocks {
  init(from reader: inout ByteReader) throws {
    let pairs: [(Name, [RemoteView.Idle])] = try reader.list { (try $0.value(), try $0.list()) }
    byTarget = Dictionary(pairs) { first, _ in first }
  }

  func write(to writer: inout ByteWriter) {
    writer.list(Array(byTarget)) { $0.values($1.key, $1.value) }
  }
}

extension Transaction {
  mutating func setUnusedBlocks(_ notes: [RemoteView.Idle], at target: Name) throws {
    var state = try snapshot.shared.state(UnusedBlocks.self) ?? UnusedBlocks()
    state.byTarget[target] = notes.isEmpty ? nil : notes
    try setState(state.byTarget.isEmpty ? nil : state)
  }
}
