import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSync
import CofferSystem

/// Verifies, writes new copies of all that is damaged and can still be read, and verifies again. What
/// has no sound copy in the store is got from the vault's remotes.
package struct Repair: VaultRequest, WireRequest {
  package static let name = "upkeep.repair"
  package static let policy = Policy.use

  /// Whether to give up the parts of the catalog that have no sound copy.
  private let acceptingLoss: Bool
  /// An archive, or a folder with a copy of the store, to try first.
  private var path: FilePath?
  /// The archive's, if it has one of its own.
  @HandedOver private var password: Password?

  package init(acceptingLoss: Bool, from path: FilePath? = nil, password: Password? = nil) {
    self.acceptingLoss = acceptingLoss
    self.path = path
    self.password = password
  }

  package func run(in vault: Vault) throws -> Report {
    let connect = vault.store.connector(vault.monitor)
    // A remote that cannot be named is passed over.
    let remotes = try vault.catalog.read { $0.shared.remotes }.compactMap {
      try? connect($0.target)
    }
    let named = try path.map { [try source(at: $0, for: vault)] } ?? []
    return try run(in: vault, from: named + remotes)
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    path = try path.map(resolve)
  }

  /// The same with no other places to get blocks from than `sources`.
  package func run(in vault: Vault, from sources: [any FileSource]) throws -> Report {
    try vault.catalog.holdingBlocks(exclusively: true) {
      var found = try Inspection(of: vault)
      let before = found.report
      guard !before.isSound else { return Report(before: before, after: before) }
      // A segment that comes back can name data blocks that are damaged too.
      for _ in 0..<2 {
        guard try Refetcher(of: vault.local).refetch(found.damaged, from: sources) else { break }
        found = try Inspection(of: vault)
      }
      try vault.keyed.header.write(in: vault.store.folder, files: vault.files)
      let former = vault.store.formerKeys(of: vault.keyed)
      if try !former.damagedCopies().isEmpty, let keys = try former.read() {
        try former.write(keys)
      }
      vault.heap.resetTimes()
      if vault.use.isOlderCopy { try vault.use.acceptOlderCopy() }
      try repairCatalog(found.damaged, of: vault)
      if let blocks = found.damaged[.data], try vault.catalog.read({ $0.isComplete }) {
        let repacker = Repacker(vault: vault)
        try Thumbnailer(vault: vault).remakeThumbnails(of: found.spoiledNotes)
        for side in try vault.catalog.read({ $0.ledgers.map(\.side) }) {
          try dropRedundantExtents(in: blocks, of: side, vault.catalog)
          _ = try repacker.repack(
            repacker.residents(of: side).filter { blocks.contains($0.key) }, of: side)
        }
      }
      try vault.catalog.read { try $0.tellOfWholeCopies(to: vault.monitor) }
      return Report(before: before, after: try Inspection(of: vault).report)
    }
  }

  private func source(at path: FilePath, for vault: Vault) throws -> any FileSource {
    let store = vault.store
    if try store.files.status(of: path, followingLinks: true)?.kind == .folder {
      return StoreCopy(path, geometry: vault.heap.geometry, files: store.files)
    }
    return try vault.openArchive(at: path) {
      guard let password else {
        throw CofferError(.locked, "\(path) has a password.", remedy: .giveFilePassword)
      }
      return password
    }
  }

  private func repairCatalog(_ damaged: [BlockKind: Set<BlockName>], of vault: Vault) throws {
    try vault.catalog.write { transaction in
      if acceptingLoss { try transaction.acceptLoss(local: vault.catalog.localStorage()) }
      for side in transaction.snapshot.ledgers.map(\.side)
      where damaged[.segment] != nil || damaged[.root] != nil {
        try transaction.renew(side, segments: damaged[.segment] != nil)
      }
      try transaction.commit()
      for slot in transaction.snapshot.shared.slots
      where transaction.snapshot.isComplete
        && damaged[.slot]?.isDisjoint(with: slot.copies) == false
      {
        if let keys = try slot.keys(atHandIn: vault, transaction.snapshot) {
          let all =
            slot.purpose == .recovery
            ? try transaction.snapshot.recoveryKeys(at: vault.keyed) : [keys]
          try transaction.replaceSlots(with: all)
        }
      }
    }
  }

  /// Forgets extents in damaged blocks wherever the stream is whole without them.
  private func dropRedundantExtents(in blocks: Set<BlockName>, of side: Side, _ catalog: Catalog)
    throws
  {
    try catalog.write { transaction in
      let streams = try transaction.snapshot.ledger(side)?.streams() ?? []
      let owners = streams.filter { $0.stream.blocks.contains(where: blocks.contains) }.map(\.owner)
      try transaction.relocate(Set(owners), on: side) { _, stream in
        let isSound = { (extent: Extent) in !blocks.contains(extent.block) }
        return stream.isCovered(by: isSound) ? stream.extents.filter(isSound) : stream.extents
      }
    }
  }
}

extension Repair {
  package struct Report: Codable, Sendable {
    /// What was found, and what is left.
    package let before: Verification
    package let after: Verification

    package init(before: Verification, after: Verification) {
      (self.before, self.after) = (before, after)
    }

    package var repaired: [Verification.Fault] {
      before.faults.filter { fault in !after.faults.contains { $0.file == fault.file } }
    }
  }
}
