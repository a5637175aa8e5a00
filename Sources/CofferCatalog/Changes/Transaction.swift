import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The only way to change a vault. ``Catalog/write(_:)`` lends one, and commits all that
/// it has changed or none of it.
package struct Transaction: ~Copyable {
  /// The vault with the changes so far.
  package internal(set) var snapshot: Snapshot
  package let now: Instant
  let monitor: Monitor
  let copies: FileCopies
  let access: WriteAccess
  private let reserve: Reserve
  /// Whether a change may bear on how other records are shown.
  var isStale = false
  /// Whether it makes room, and so may use the store's reserve on a full disk.
  var isFreeing = false
  /// Whether the local ledger keeps a copy of what the shared one is about to hide.
  var commitsLocalFirst = false
  private(set) var hasCommitted = false

  init(
    on snapshot: consuming Snapshot, _ access: WriteAccess, reserve: Reserve, copies: FileCopies,
    _ monitor: Monitor
  ) {
    now = snapshot.device.now
    (self.snapshot, self.access, self.reserve) = (snapshot, access, reserve)
    (self.copies, self.monitor) = (copies, monitor)
  }

  /// An entry as it shows after the changes so far.
  package mutating func describe(_ id: Identifier) throws -> Item? {
    if isStale { try refresh() }
    return try snapshot.tree.entries[id].flatMap { $0.isPlaced ? try snapshot.describe($0) : nil }
  }

  /// Commits the changes so far. The transaction goes on.
  package mutating func commit() throws {
    guard copies.wanted.isEmpty else { throw CofferError.changedMeanwhile }
    guard snapshot.isChanged else { return }
    // New files outside the room would date the use of a vault that is in it.
    if !isFreeing && !snapshot.shared.storage.heap.placement.isInRoom { try reserve.fill() }
    var isPartlySaved = false
    let order = Array(snapshot.ledgers.indices)
    for index in commitsLocalFirst ? order.reversed() : order
    where snapshot.ledgers[index].ledger.isChanged {
      do { try commit(index) } catch  where isPartlySaved && !(error is UnsettledCommit) {
        throw UnsettledCommit(cause: error)
      }
      isPartlySaved = true
    }
    hasCommitted = true
    if isStale || snapshot.tree.isMended { try refresh() }
  }

  private mutating func commit(_ index: Int) throws {
    let leftover: (any Error)?
    do { leftover = try snapshot.ledgers[index].ledger.commit(access) } catch let error
      as SystemError
      where error.isOutOfSpace && isFreeing
    {
      guard try reserve.release() else { throw error }
      // The disk may be filled again before the next commit.
      defer { try? reserve.fill() }
      leftover = try snapshot.ledgers[index].ledger.commit(access, isShortOfRoom: true)
    }
    guard let leftover else { return }
    monitor.tell(
      Message(
        "Saved, but what it replaces stays in the store until the next unlock.", because: leftover))
  }

  mutating func refresh() throws {
    try snapshot.refresh()
    isStale = false
  }

  @discardableResult
  mutating func change<Result>(_ side: Side, _ body: (inout Ledger) throws -> Result) throws
    -> Result
  {
    guard let index = snapshot.ledgers.firstIndex(where: { $0.side == side }) else {
      throw snapshot.absence ?? CofferError.damage
    }
    return try body(&snapshot.ledgers[index].ledger)
  }
}
