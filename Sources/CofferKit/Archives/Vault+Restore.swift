import CofferBlocks
import CofferCrypto
import CofferSystem

/// Merging an archive into the vault that it was made of.
extension Vault {
  /// Where items that were deleted since a backup come back.
  static let restoredFolder: Name = "Restored"

  /// - Parameter isNew: Whether the vault has just been added to the store, under a new password.
  func restore(_ archive: any ArchiveSource, _ replica: Replica, isNew: Bool = false) throws
    -> Restoration
  {
    let roots = try roots(of: replica)
    let local = try archive.inventory.deviceOnlyRecords(in: storage.keyring)
    var done = Restoration()
    try holdingBlocks {
      let before = try snapshot(to: "restore")
      var pull = try Pull(roots, from: replica, into: self, before)
      if pull.ledgers.contains(where: { !$0.isComplete }) {
        done.failures.append(
          CofferError(
            .damaged,
            "Part of the archive's catalog is damaged, so some items are missing. Restore another archive too, if there is one."
          ))
      }
      let archived = pull.ledgers.flatMap(\.entries.values) + local.map { Entry($0) }
      let deleted = try read { try $0.deletedSince(archived) }
      for index in pull.ledgers.indices {
        // The store's own password and recovery phrase stay as they are.
        if before.entries[storage.keyring.vault] != nil {
          pull.ledgers[index].entries[storage.keyring.vault] = nil
        }
        for id in deleted.keys {
          if let entry = pull.ledgers[index].entries[id] {
            pull.ledgers[index].save(try entry.record.revived(at: now))
          }
        }
      }
      try pull.fetchData()
      _ = try pull.commit { catalog in
        try catalog.putInRestored(deleted, on: .shared, at: now)
        if isNew {
          try changeSettings(in: &catalog, [Field.password: catalog.shared.passwordStamp.encoded])
        }
      }
      try restore(local.map { deleted[$0.id] == nil ? $0 : $0.revived(at: now) }, deleted, replica)
      try foldStrays()
      done.returned = try read { catalog in
        // What came back inside a locked folder is told by that folder.
        let keys = Set(deleted.keys.compactMap { catalog.hidden[$0] ?? nil })
        let folders = catalog.tree.locks.filter { keys.contains($0.value.key) }.keys
        return Set(deleted.keys).union(folders).compactMap { catalog.tree.entries[$0] }
          .filter(catalog.tree.isLive).map(catalog.tree.path).sorted { "\($0)" < "\($1)" }
      }
    }
    if case let staged = local.flatMap(\.streams).flatMap(\.blocks), !staged.isEmpty {
      try holdingBlocks(exclusively: true) { try sweep(staged.withoutRepeats, of: .shared) }
    }
    if archive.isDamaged { done.failures += try losses(from: archive.name) }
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

  /// Makes records device-only on this device. The caller holds the blocks lock.
  private func restore(_ records: [Record], _ deleted: [Identifier: ItemPath], _ replica: Replica)
    throws
  {
    guard !records.isEmpty else { return }
    _ = try shelter(for: .deviceOnly)
    guard let keys = try localStorage()?.keys else { throw Malformed() }
    let had = Set(try read { try $0.local?.streams().map(\.stream.id) } ?? [])
    let wanted = records.flatMap(\.streams).filter { !had.contains($0.id) }.flatMap(\.blocks)
    try replica.download(
      storage.blocks(Set(wanted).subtracting(heap.names()), as: .data), to: .store, heap)
    let packer = StreamPacker(heap, keys: keys, kind: .data)
    do {
      let copies = try packed(records, with: packer) { !had.contains($0.id) }
      try write { catalog in
        try catalog.change(.local) { ledger in
          for var record in copies {
            let mine = try ledger.entries[record.id]?.record
            let kept = mine?.streams.map(\.id) ?? []
            guard record.streams.allSatisfy({ had.contains($0.id) == kept.contains($0.id) }) else {
              throw CofferError.changedMeanwhile
            }
            record.streams.removeAll { kept.contains($0.id) }
            if let mine { record.merge(mine) }
            if record != mine { ledger.save(record) }
          }
        }
        try catalog.show(at: now)
        try catalog.putInRestored(deleted, on: .local, at: now)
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
        "'\($0.item.path)' is damaged in \(archive) (\($0.part.utf8.printable)). Get it from another with 'coffer verify --repair --from'."
      )
    }
  }
}

extension Record {
  /// With a change that no deletion has seen, which brings it back wherever it is merged.
  fileprivate func revived(at now: Instant) -> Record {
    var record = self
    record.change([], at: now)
    return record
  }
}

extension Catalog {
  /// The items and locked folders that were live in an archive and are deleted here, each with the
  /// folder that it was in. One that has only gained or lost protection is not deleted.
  fileprivate func deletedSince(_ archived: [Entry]) throws -> [Identifier: ItemPath] {
    let candidates = try archived.filter { entry in
      guard entry.presence == .live, !entry.isFolder || entry.isSheltering,
        let mine = stored(entry.id), mine.presence != .live,
        stored(heir(of: mine))?.presence == .purged || mine.successor == nil
      else { return false }
      var merged = try mine.record
      merged.merge(try entry.record)
      return merged.presence != .live
    }
    guard !candidates.isEmpty else { return [:] }
    let then = Tree(Dictionary(archived.map { ($0.id, $0) }) { first, _ in first })
    return Dictionary(candidates.map { ($0.id, then.path(of: $0).parent) }) { first, _ in first }
  }

  /// Moves revived records of one ledger. What is sealed in a locked folder stays in that folder.
  fileprivate mutating func putInRestored(
    _ deleted: [Identifier: ItemPath], on side: Side, at now: Instant
  ) throws {
    guard !deleted.isEmpty else { return }
    for (id, folder) in deleted {
      guard let entry = ledger(side)?.entries[id], entry.type != .envelope,
        deleted[entry.parent] == nil
      else { continue }
      var open = try shared.storage.open(entry)
      let place = ItemPath(names: [Vault.restoredFolder] + folder.names)
      let isOpen = (try? requireOpen(place)) != nil
      open.set(Field.parent, open: try (isOpen ? makeFolders(place, at: now) : Tree.top).encoded)
      try change(side) { _ = $0.save(open.finish(at: now)) }
    }
    try show(at: now)
  }
}
