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
      return (before, try Inspection(of: self).report)
    }
  }

  private func repairCatalog(_ damaged: [BlockKind: Set<BlockName>], acceptingLoss: Bool) throws {
    try write { catalog in
      if acceptingLoss, catalog.absence?.kind == .damaged,
        let local = try localStorage()
      {
        catalog.shared.devices.removeAll { $0 == local.keyring.mark }
        catalog.shared.retired += try local.findRoots().map(\.name)
        (catalog.absence, catalog.shared.isChanged) = (nil, true)
      }
      for side in catalog.ledgers.map(\.side) {
        try catalog.change(side) { ledger in
          if acceptingLoss {
            // So that the next sync reads again what it has merged before.
            for index in ledger.remotes.indices { ledger.remotes[index].view = RemoteView() }
            ledger.retired += ledger.lostRoots + ledger.lostSegments.flatMap(\.stream.blocks)
            (ledger.lostRoots, ledger.lostSegments) = ([], [])
          }
          if damaged[.segment] != nil { ledger.needsRewrite = true }
          if damaged[.segment] != nil || damaged[.root] != nil { ledger.isChanged = true }
        }
      }
      if catalog.isChanged { try commit(&catalog) }
      for slot in catalog.shared.slots
      where catalog.isComplete && damaged[.slot]?.isDisjoint(with: slot.copies) == false {
        if let keys = try slotKeys(for: slot, in: catalog) {
          try replaceSlots(with: [keys], in: &catalog)
        }
      }
    }
  }

  /// Forgets extents in damaged blocks wherever the stream is whole without them.
  private func dropRedundantExtents(in blocks: Set<BlockName>, of side: Side) throws {
    try write(side) { ledger in
      for (owner, stream) in try ledger.streams()
      where stream.blocks.contains(where: blocks.contains) {
        try ledger.relocate(owner) { stream in
          let isSound = { (extent: Extent) in !blocks.contains(extent.block) }
          return stream.isCovered(by: isSound) ? stream.extents.filter(isSound) : stream.extents
        }
      }
    }
  }
}
