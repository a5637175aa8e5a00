import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync

/// Merges an archive into the vault that it was made of.
struct ArchiveMerge {
  let vault: Vault

  /// - Parameters:
  ///   - isNew: Whether the vault has just been added to the store, under a new password.
  ///   - password: That of locked folders to look into.
  func run(
    _ archive: any ArchiveSource, _ replica: Replica, isNew: Bool = false,
    opening password: Password? = nil
  ) throws -> Restoration {
    let roots = try replica.readRoots(of: vault.storage)
    let local = try Ledger(
      of: archive.inventory.deviceOnlyRecords(in: vault.storage.keyring), in: vault.storage)
    var done = try vault.catalog.holdingBlocks {
      let before = try vault.catalog.wholeLedger(to: "restore")
      var pull = try Pull(roots, from: replica, into: vault.local, before)
      let archived = pull.ledgers
      // The store's own password and recovery phrase stay as they are.
      if try before.settings != nil { pull.ledgers = archived.map(\.withoutSettings) }
      // A folder that has been purged since has a key too.
      let keys =
        password == nil
        ? [] : try pull.preview().ledger.entries.values.filter { $0.type == .folderKey }
      let wraps = try keys.flatMap { try $0.record.wraps }
      let opened = try password.flatMap {
        wraps.isEmpty ? nil : try FolderKeys(vault: vault).open(wraps, with: $0)
      }
      try pull.fetchData()
      let merged = try pull.commit { transaction in
        guard isNew else { return }
        try transaction.changeSettings([
          Field.password: transaction.snapshot.shared.passwordStamp.encoded
        ])
      }
      var shared = archived[0]
      try shared.merge(Array(archived.dropFirst()), segments: []) { _ in false }
      let wider = try opened.map(FolderKeys(vault: vault).apart) ?? vault
      var done = try ArchiveMerge(vault: wider).bringBack(
        from: [(.shared, shared), (.local, local)], replica)
      try wider.catalog.tidy()
      done.kept = merged.kept
      if archived.contains(where: { !$0.isComplete }) {
        done.failures.append(
          CofferError(
            .damaged,
            "Part of the archive's catalog is damaged, so some items are missing. Restore another archive too, if there is one."
          ))
      }
      return done
    }
    if case let staged = try local.dataBlocks(), !staged.isEmpty {
      try vault.catalog.holdingBlocks(exclusively: true) {
        try vault.catalog.sweep(staged.sorted(), of: .shared)
      }
    }
    // An archive of a damaged store is itself whole.
    if archive.isDamaged || !replica.altered.isEmpty {
      done.failures += try losses(from: archive.name)
    }
    return done
  }

  /// Brings back what has been deleted since an archive was made, and makes its device-only items
  /// this device's. The caller holds the blocks lock.
  private func bringBack(from archived: [(side: Side, ledger: Ledger)], _ replica: Replica) throws
    -> Restoration
  {
    if archived.contains(where: { $0.side == .local && !$0.ledger.entries.isEmpty }) {
      _ = try Keeping.deviceOnly.protection(in: vault)
    }
    let then = try Snapshot(
      of: archived, folderKeys: vault.catalog.openKeys, on: vault.catalog.device)
    func localStreams(in snapshot: Snapshot) throws -> Set<Identifier> {
      Set(try snapshot.ledger(.local)?.streams().map(\.stream.id) ?? [])
    }
    let (deleted, had) = try vault.catalog.read {
      (try DeletedSinceBackup(from: then, to: $0), try localStreams(in: $0))
    }
    let wanted =
      (deleted.purged + deleted.withdrawn.map(\.record)).flatMap(\.streams)
      + deleted.deviceOnly.flatMap(\.streams).filter { !had.contains($0.id) }
    let missing = try Set(wanted.flatMap(\.blocks)).subtracting(vault.heap.names())
    try vault.catalog.admit(blocks: missing.count)
    try replica.download(vault.storage.blocks(missing, as: .data), to: .store, vault.heap)
    let keys = deleted.deviceOnly.isEmpty ? nil : try vault.catalog.localStorage()?.keys
    let packer = StreamPacker(vault.heap, keys: keys ?? vault.storage.keys, kind: .data)
    do {
      let copies = try vault.catalog.packed(deleted.deviceOnly, with: packer) {
        !had.contains($0.id)
      }
      return try vault.catalog.writeCopying { transaction in
        guard try localStreams(in: transaction.snapshot) == had else {
          throw CofferError.changedMeanwhile
        }
        return try deleted.apply(copies, to: &transaction)
      }
    } catch  where !CofferError(error).mayBeSaved {
      packer.discard()
      throw error
    }
  }

  /// Mends what a second copy can, and names what a damaged archive has cost.
  private func losses(from archive: String) throws -> [CofferError] {
    let left = try Repair(acceptingLoss: false).run(in: vault, from: []).after
    if left.losses.isEmpty {
      vault.monitor.tell(
        Message(
          "\(archive) is damaged, but no item's content was in that part.", remedy: .repairAndBackUp
        ))
    }
    return left.losses.map {
      CofferError(
        .damaged, "'\($0.item.path)' is damaged in \(archive) (\($0.part.utf8.printable)).",
        remedy: .repairFromElsewhere)
    }
  }
}
