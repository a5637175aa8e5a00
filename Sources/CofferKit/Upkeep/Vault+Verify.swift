import CofferBlocks
import CofferSystem

extension Vault {
  /// Reads everything that belongs to this vault from the disk, history and trash included, and
  /// names what is damaged. It changes nothing.
  public func verify() throws -> Verification {
    try holdingBlocks { try Inspection(of: self).report }
  }

  /// Verifies, writes new copies of all that is damaged and can still be read, and verifies again.
  ///
  /// - Parameter acceptingLoss: Whether to give up the parts of the catalog that have no sound
  ///   copy, so that the rest counts as whole again. A backup cannot bring them back afterwards.
  /// - Returns: What was found, and what is left.
  public func repair(acceptingLoss: Bool = false) throws -> (
    before: Verification, after: Verification
  ) {
    try holdingBlocks(exclusively: true) {
      let found = try Inspection(of: self)
      guard !found.report.isSound else { return (found.report, found.report) }
      try door.header.write(in: store.folder, files: files)
      heap.resetTimes()
      try repairCatalog(found.damaged, acceptingLoss: acceptingLoss)
      if let blocks = found.damaged[.data], try read({ $0.isComplete }) {
        try dropRedundantExtents(in: blocks)
        _ = try repack(residents().filter { blocks.contains($0.key) })
      }
      return (found.report, try Inspection(of: self).report)
    }
  }

  private func repairCatalog(_ damaged: [BlockKind: Set<BlockName>], acceptingLoss: Bool) throws {
    try write { catalog in
      if acceptingLoss {
        catalog.retired += catalog.lostRoots + catalog.lostSegments.flatMap(\.stream.blocks)
        (catalog.lostRoots, catalog.lostSegments) = ([], [])
      }
      if damaged[.segment] != nil { catalog.needsRewrite = true }
      if damaged[.segment] != nil || damaged[.root] != nil { try commit(&catalog) }
      for slot in catalog.slots
      where catalog.isComplete && damaged[.slot]?.isDisjoint(with: slot.copies) == false {
        if let keys = try slotKeys(for: slot, in: catalog) {
          try replaceSlot(with: keys, in: &catalog)
        }
      }
    }
  }

  /// Forgets extents in damaged blocks wherever the stream is whole without them.
  private func dropRedundantExtents(in blocks: Set<BlockName>) throws {
    try write { catalog in
      for (owner, stream) in try catalog.streams()
      where stream.blocks.contains(where: blocks.contains) {
        try catalog.relocate(owner) { stream in
          let isSound = { (extent: Extent) in !blocks.contains(extent.block) }
          return stream.isCovered(by: isSound) ? stream.extents.filter(isSound) : stream.extents
        }
      }
    }
  }
}
