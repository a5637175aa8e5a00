import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Work that reads or writes the content of files.
extension Catalog {
  package func reader(fromDisk: Bool = false) -> StreamReader {
    StreamReader(heap, keys: blockKeys, fromDisk: fromDisk)
  }

  /// Commits what `body` changes. If it throws, nothing has changed.
  ///
  /// If a file turns out to need encrypting anew, `body` runs again.
  package func write<Result: Sendable>(_ body: (inout Transaction) throws -> Result) throws
    -> Result
  {
    let copies = FileCopies()
    do { return try write(using: copies, body) } catch let error as CofferError
      where error.reason == .changedMeanwhile && !copies.wanted.isEmpty
    {
      return try writeCopying(body)
    }
  }

  /// The same for a change of protection, where that is to be expected.
  package func writeCopying<Result: Sendable>(_ body: (inout Transaction) throws -> Result) throws
    -> Result
  {
    try holdingBlocks { try ContentWriter(self, total: nil).commit { (try body(&$0), []) } }
  }

  /// Runs `body` while no block can be moved or swept, or with `exclusively`, while nothing else
  /// reads or writes data blocks.
  package func holdingBlocks<Result>(exclusively: Bool = false, _ body: () throws -> Result) throws
    -> Result
  {
    try translatingErrors { try heap.holding(.blocks, exclusively: exclusively, monitor, body) }
  }

  /// Runs `body` as ``holdingBlocks(exclusively:_:)`` does, unless that would mean waiting. Returns whether it did.
  package func whileBlocksAreIdle(_ body: () throws -> Void) throws -> Bool {
    try translatingErrors {
      guard let lock = try heap.files.tryLock(heap.root, exclusive: true) else { return false }
      try withExtendedLifetime(lock, body)
      return true
    }
  }

  /// Runs `step` until it returns true. Whoever waits for a lock tries it every 10 ms, and so gets in between.
  package func inTurns(_ step: () throws -> Bool) throws {
    let clock = SystemClock()
    var start = clock.uptime
    while try !step() {
      try monitor.cancellation.check()
      guard clock.uptime - start > .milliseconds(50) else { continue }
      pause(for: .milliseconds(12))
      start = clock.uptime
    }
  }

  /// Removes those of `names` that are a ledger's and that nothing in it refers to. The caller
  /// holds the blocks lock exclusively, so none belongs to work under way.
  package func sweep(_ names: [BlockName], of side: Side) throws {
    let unused = try write { try $0.unusedBlocks(among: names, of: side) }
    // Only a merge could name one again, and that takes the blocks lock. So readers need not wait for the disk.
    try translatingErrors { try heap.remove(unused, durably: true) }
  }

  /// The shared ledger as it stands, if none of it is lost. The next commit may remove its segments.
  package func wholeLedger(to action: String) throws -> Ledger {
    try pinnedLedger(to: action) { _ in false }
  }

  /// The same, with the segments and slots that are needed readable whatever is committed meanwhile.
  /// The caller holds the blocks lock, which does the same for its data blocks.
  package func pinnedLedger(to action: String, where isNeeded: (BlockName) -> Bool = { _ in true })
    throws -> Ledger
  {
    try read { snapshot in
      guard snapshot.shared.isComplete else { throw CofferError.unsafe(to: action) }
      return try snapshot.shared.pinned(where: isNeeded)
    }
  }

  /// Seals and joins what other devices have left unsealed or in parts, as far as the keys at hand
  /// reach. If that fails, it only waits for the next time.
  ///
  /// - Parameter releasing: Whether to let go too of what this device's own trash no longer needs.
  package func tidy(releasing: Bool = false) throws {
    do {
      if try readLeast(for: nil, { !$0.visibility.untidy.isEmpty }) {
        try inTurns { try writeCopying { try $0.tidy(budget: roundSize) } }
      }
      if try releasing && read({ try !$0.needlessCopies().isEmpty }) {
        try write { try $0.releaseOwnTrash() }
      }
    } catch let error as CofferError where error.kind != .cancelled {
      monitor.tell(
        Message("Some changes from another device are not sealed or joined yet.", because: error))
    }
  }

  /// How many bytes a change of protection moves between commits.
  package var roundSize: Int { 1024 * heap.geometry.blockSize }
}
