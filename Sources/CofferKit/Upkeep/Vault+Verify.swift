import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSystem

extension Vault {
  /// Reads everything that belongs to this vault from the disk, history and trash included, and
  /// names what is damaged. It changes nothing.
  public func verify() throws -> Verification {
    let report = try holdingBlocks { try Inspection(of: self).report }
    _ = try read { try tellOfWaiting(in: $0) }
    try read(tellOfWholeCopies)
    return report
  }

  /// Verifies, writes new copies of all that is damaged and can still be read, and verifies again.
  ///
  /// - Parameter acceptingLoss: Whether to give up the parts of the catalog that have no sound
  ///   copy, so that the rest counts as whole again. A backup cannot bring them back afterwards.
  /// - Returns: What was found, and what is left.
  public func repair(acceptingLoss: Bool = false) throws -> (
    before: Verification, after: Verification
  ) {
    try repair(acceptingLoss: acceptingLoss, from: [])
  }

  /// The same, after getting as many of the damaged blocks as it can from `sources`.
  package func repair(acceptingLoss: Bool, from sources: [any FileSource]) throws -> (
    before: Verification, after: Verification
  ) {
    try holdingBlocks(exclusively: true) {
      var found = try Inspection(of: self)
      let before = found.report
      guard !before.isSound else { return (before, before) }
      // A segment that comes back can name data blocks that are damaged too.
      for _ in 0..<2 {
        guard try refetch(found.damaged, from: sources) else { break }
        found = try Inspection(of: self)
      }
      try door.header.write(in: store.folder, files: files)
      heap.resetTimes()
      try repairCatalog(found.damaged, acceptingLoss: acceptingLoss)
      if let blocks = found.damaged[.data], try read({ $0.isComplete }) {
        try remakeThumbnails(of: found.spoiledNotes)
        for side in try read({ $0.ledgers.map(\.side) }) {
          try dropRedundantExtents(in: blocks, of: side)
          _ = try repack(residents(of: side).filter { blocks.contains($0.key) }, of: side)
        }
      }
      try read(tellOfWholeCopies)
      return (before, try Inspection(of: self).report)
    }
  }

  private func repairCatalog(_ damaged: [BlockKind: Set<BlockName>], acceptingLoss: Bool) throws {
    try write { transaction in
      if acceptingLoss { try transaction.acceptLoss(local: catalog.localStorage()) }
      for side in transaction.snapshot.ledgers.map(\.side)
      where damaged[.segment] != nil || damaged[.root] != nil {
        try transaction.renew(side, segments: damaged[.segment] != nil)
      }
      try transaction.commit()
      for slot in transaction.snapshot.shared.slots
      where transaction.snapshot.isComplete
        && damaged[.slot]?.isDisjoint(with: slot.copies) == false
      {
        if let keys = try slotKeys(for: slot, in: transaction.snapshot) {
          try transaction.replaceSlots(with: [keys])
        }
      }
    }
  }

  /// Forgets extents in damaged blocks wherever the stream is whole without them.
  private func dropRedundantExtents(in blocks: Set<BlockName>, of side: Side) throws {
    try write { transaction in
      let streams = try transaction.snapshot.ledger(side)?.streams() ?? []
      let owners = streams.filter { $0.stream.blocks.contains(where: blocks.contains) }.map(\.owner)
      try transaction.relocate(Set(owners), on: side) { _, stream in
        let isSound = { (extent: Extent) in !blocks.contains(extent.block) }
        return stream.isCovered(by: isSound) ? stream.extents.filter(isSound) : stream.extents
      }
    }
  }
}
