import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem

/// A commit that failed and could not be taken back. All that it names must stay.
package struct UnsettledCommit: Classified, CustomStringConvertible {
  private let cause: any Error

  package init(cause: any Error) { self.cause = cause }

  package var description: String { classified.description }

  package var classified: CofferError {
    var error = CofferError(
      .failed,
      message: Message(CofferError(cause).description).adding(
        "The change may have been saved; nothing else is affected."))
    error.mayBeSaved = true
    return error
  }
}

extension Ledger {
  /// Makes this ledger the one in force: new segments if any are due, then a new root, and only
  /// then is anything removed. The caller has made all new data blocks durable. If this throws,
  /// the ledger is as it was.
  ///
  /// - Parameter isShortOfRoom: Whether to put off writing what can wait.
  /// - Returns: The error, if the commit is durable but what it retires could not be removed.
  package mutating func commit(_ access: WriteAccess, isShortOfRoom: Bool = false) throws
    -> (any Error)?
  {
    precondition(passedOver.isEmpty, "an outline is only to be read")
    try settleRemovedSlots()
    var next = self
    if !isShortOfRoom { try next.storeNewsOfBlocks() }
    try next.writeRoot()
    self = next
    let hasErased = records.hasErased || memoTable.hasErased
    (retiredOnDisk, records.hasErased, memoTable.hasErased, isChanged) = (
      retired, false, false, false
    )
    do { try removeRetired(durably: hasErased) } catch { return error }
    return nil
  }

  /// The next root forgets the slots that are gone, so their removal must be durable first. One
  /// that came back after a power cut would pass for a slot from a backup, and open the vault.
  private func settleRemovedSlots() throws {
    let gone = try retiredOnDisk.filter {
      try storage.keys.recognize($0, as: [.root, .segment]) == nil && !storage.heap.contains($0)
    }
    try storage.heap.remove(gone, durably: true)
  }

  package var root: Root {
    Root(
      copies: roots, generation: generation, retired: retired, slots: slots, devices: devices,
      remotes: remotes, peers: peers, records: records.listing, memos: memoTable.listing)
  }

  private mutating func writeRoot() throws {
    let heap = storage.heap
    let packer = StreamPacker(heap, keys: storage.keys, kind: .segment)
    let copies = storage.keys.mintPair(.root)
    retired += roots
    roots = copies.map(\.name)
    generation += 1
    do {
      retired += try records.foldErased(with: packer, storage)
      retired += try memoTable.foldErased(with: packer, storage)
      retired += try records.foldChapters(over: heap.messageLimit / 2, with: packer, storage)
      if memoTable.recentSize > heap.messageLimit / 16 {
        retired += try memoTable.fold(with: packer, storage)
      }
      // A remote's root has the same records, and lists of its own.
      let limit = heap.messageLimit / 8 * (remotes.isEmpty ? 8 : 7)
      var message = records.recentSize > limit ? nil : root.encoded
      if message?.count ?? .max > limit {
        retired += try records.fold(with: packer, storage)
        message = try root.message(for: heap)
      }
      try packer.finish()
      try write(message ?? [], as: copies, in: heap)
    } catch  where !(error is UnsettledCommit) {
      packer.discard()
      throw error
    }
  }

  private func write(_ message: [UInt8], as copies: [Block], in heap: Heap) throws {
    do {
      try heap.write(message, as: copies)
    } catch let cause {
      do { try heap.remove(roots, durably: true) } catch { throw UnsettledCommit(cause: cause) }
      throw cause
    }
  }

  /// - Parameter durably: An old root that comes back after a power cut does no harm, unless it
  ///   holds what must go.
  private mutating func removeRetired(durably: Bool) throws {
    func isRoot(_ name: BlockName) -> Bool { storage.keys.recognize(name, as: [.root]) != nil }
    listing = []
    retired = try retired.filter(storage.heap.contains)
    // A root that cannot be read now may need the segments and slots that an older one retires.
    // And whatever a root says, no slot goes unless another is there to open the vault.
    let maySweep = try lostRoots.isEmpty && (slots.isEmpty || hasPasswordSlot())
    let others = maySweep ? retired.filter { !isRoot($0) } : []
    let going = others + retired.filter(isRoot)
    try storage.heap.remove(going, durably: durably || !others.isEmpty)
    retired.removeAll(where: Set(going).contains)
    damage = damage.filter { !going.contains($0.name) }
    listing = (roots + lostRoots).sorted()
  }

  package func hasPasswordSlot() throws -> Bool {
    try slots.filter { $0.purpose == .password }.flatMap(\.copies).contains(
      where: storage.heap.contains)
  }
}
