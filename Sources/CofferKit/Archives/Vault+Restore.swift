import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Merging an archive into the vault that it was made of.
extension Vault {
  /// - Parameters:
  ///   - isNew: Whether the vault has just been added to the store, under a new password.
  ///   - password: That of locked folders to look into.
  func restore(
    _ archive: any ArchiveSource, _ replica: Replica, isNew: Bool = false,
    opening password: Password? = nil
  ) throws -> Restoration {
    let roots = try roots(of: replica)
    let local = try Ledger(
      of: archive.inventory.deviceOnlyRecords(in: storage.keyring), in: storage)
    var done = try holdingBlocks {
      let before = try pinnedLedger(to: "restore")
      var pull = try Pull(roots, from: replica, into: self, before)
      let archived = pull.ledgers
      // The store's own password and recovery phrase stay as they are.
      if try before.settings != nil { pull.ledgers = archived.map(\.withoutSettings) }
      // A folder that has been purged since has a key too.
      let keys =
        password == nil
        ? [] : try pull.preview().ledger.entries.values.filter { $0.type == .folderKey }
      let wraps = try keys.flatMap { try $0.record.wraps }
      let opened = try password.flatMap { wraps.isEmpty ? nil : try open(wraps, with: $0) }
      try pull.fetchData()
      let merged = try pull.commit { transaction in
        guard isNew else { return }
        try transaction.changeSettings([
          Field.password: transaction.snapshot.shared.passwordStamp.encoded
        ])
      }
      var shared = archived[0]
      try shared.merge(Array(archived.dropFirst()), segments: []) { _ in false }
      let vault = try opened.map(apart) ?? self
      var done = try vault.bringBack(from: [(.shared, shared), (.local, local)], replica)
      try vault.tidy()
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
      try holdingBlocks(exclusively: true) { try sweep(staged.sorted(), of: .shared) }
    }
    // An archive of a damaged store is itself whole.
    if archive.isDamaged || !replica.altered.isEmpty {
      done.failures += try losses(from: archive.name)
    }
    return done
  }

  /// The roots of a replica, of any epoch that the vault has had. There is at least one.
  func roots(of replica: Replica) throws -> [Root] {
    guard !storage.keys.isBehind(among: replica.files.keys) else {
      throw CofferError(
        .locked,
        "\(replica.name) was made after another device had replaced the vault's key. Run 'coffer sync' first, or restore it into a new --store."
      )
    }
    let roots = try replica.read(roots: replica.roots(of: storage.keys), heap).map(\.root)
    guard !roots.isEmpty else {
      throw CofferError(
        .damaged, "\(replica.name) has no root of this vault that can be read. Try another copy.")
    }
    return roots
  }

  /// Brings back what has been deleted since an archive was made, and makes its device-only items
  /// this device's. The caller holds the blocks lock.
  private func bringBack(from archived: [(side: Side, ledger: Ledger)], _ replica: Replica) throws
    -> Restoration
  {
    if archived.contains(where: { $0.side == .local && !$0.ledger.entries.isEmpty }) {
      _ = try shelter(for: .deviceOnly)
    }
    let then = try Snapshot(of: archived, folderKeys: catalog.openKeys, on: catalog.device)
    func localStreams(in snapshot: Snapshot) throws -> Set<Identifier> {
      Set(try snapshot.ledger(.local)?.streams().map(\.stream.id) ?? [])
    }
    let (comeback, had) = try read { (try Comeback(from: then, to: $0), try localStreams(in: $0)) }
    let wanted =
      (comeback.purged + comeback.withdrawn.map(\.record)).flatMap(\.streams)
      + comeback.deviceOnly.flatMap(\.streams).filter { !had.contains($0.id) }
    try replica.download(
      storage.blocks(Set(wanted.flatMap(\.blocks)).subtracting(heap.names()), as: .data),
      to: .store, heap)
    let keys = comeback.deviceOnly.isEmpty ? nil : try catalog.localStorage()?.keys
    let packer = StreamPacker(heap, keys: keys ?? storage.keys, kind: .data)
    do {
      let copies = try packed(comeback.deviceOnly, with: packer) { !had.contains($0.id) }
      return try writeCopying { transaction in
        guard try localStreams(in: transaction.snapshot) == had else {
          throw CofferError.changedMeanwhile
        }
        return try comeback.apply(copies, to: &transaction)
      }
    } catch  where !CofferError(error).mayBeSaved {
      packer.discard()
      throw error
    }
  }

  /// Mends what a second copy can, and names what a damaged archive has cost.
  private func losses(from archive: String) throws -> [CofferError] {
    let left = try repair().after
    if left.losses.isEmpty {
      monitor.notice(
        "\(archive) is damaged, but no item's content was in that part. Run 'coffer verify --repair', then make a new archive."
      )
    }
    return left.losses.map {
      CofferError(
        .damaged,
        "'\($0.item.path)' is damaged in \(archive) (\($0.part.utf8.printable)). 'coffer verify --repair' gets it from a remote, or with --from, from another archive."
      )
    }
  }
}
