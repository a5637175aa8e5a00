import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// What was live in an archive and is gone from the vault that has merged it.
package struct DeletedSinceBackup: Sendable {
  /// As the archive's shared ledger stores them. They return under their own ids.
  package private(set) var purged: [Record] = []
  /// Those that another device has taken for itself, and would take again. They return as copies.
  package private(set) var withdrawn: [(record: Record, path: ItemPath)] = []
  /// The archive's device-only records that this device should have.
  package private(set) var deviceOnly: [Record] = []
  /// What returns from the trash or a purge, each with the folder that it was in.
  private var returning: [(id: Identifier, folder: ItemPath)] = []
  private var done = Restoration()

  /// - Parameter then: The archive, with the same folders open as in `now`.
  package init(from then: Snapshot, to now: Snapshot) throws {
    var unchecked: Set<ItemPath> = []
    let locked = then.visibility.hidden.filter { _, key in
      key.flatMap { then.visibility.homes[$0] }.flatMap { then.tree.entries[$0] }.map(
        then.tree.isLive)
        == true
    }
    for id in then.tree.placed.filter(then.tree.isLive).map(\.id) + locked.keys {
      guard let (side, record) = try then.stored(id).last else { continue }
      let entry = then.tree.entries[id]
      // A plain folder comes back by its path, if anything in it does.
      if let entry, entry.isFolder, entry.locks.isEmpty, then.gates(of: id).isEmpty { continue }
      let present = try now.stored(id).map(\.record)
      let erasures = try now.ledgers.flatMap { try $0.ledger.entries[id]?.record.edits ?? [] }.map(
        \.kind)
      let path = entry.map(then.tree.path)
      if erasures.contains(.fading), try now.stored(id).last?.side != .local {
        done.faded += 1
        continue
      }
      if side == .local {
        let isBackInShared = try now.stored(id).last?.side == .shared
        if isBackInShared, record.allEdits.allSatisfy(present[0].allEdits.contains) { continue }
        deviceOnly.append(record)
        if present.isEmpty && now.ledger(.local)?.entries[id] == nil { continue }
      }

      if let shown = now.tree.entries[id], shown.isPlaced {
        if !now.tree.isLive(shown) { returning.append((id, path?.parent ?? .top)) }
      } else if !present.isEmpty {
        let isChanged = !present.flatMap(\.allEdits).allSatisfy(Set(record.allEdits).contains)
        let home = (now.visibility.hidden[id] ?? nil).flatMap { now.visibility.homes[$0] }.flatMap {
          now.tree.entries[$0]
        }
        if isChanged, let home, now.tree.isLive(home) { unchecked.insert(now.tree.path(of: home)) }
      } else if let path, side == .shared, erasures.contains(.withdrawal),
        then.gates(of: id).isEmpty
      {
        if try now.stored(record.idOfCopy).isEmpty { withdrawn.append((record, path)) }
      } else {
        if side == .shared { purged.append(record) }
        returning.append((id, path?.parent ?? .top))
      }
    }
    done.unchecked = unchecked.sorted { "\($0)" < "\($1)" }
  }

  /// - Parameter local: ``deviceOnly``, with their streams in this device's blocks.
  package func apply(_ local: [Record], to transaction: inout Transaction) throws -> Restoration {
    var done = done
    for record in purged { try transaction.undoPurge(of: record, withdrawals: true) }
    try transaction.merge(deviceOnly: local)
    let restored = ItemPath(names: [Transaction.restoredFolder])
    var (ids, keys) = ([Identifier](), Set<Identifier>())
    for (id, folder) in returning.sorted(by: { $0.folder.names.count < $1.folder.names.count }) {
      guard let entry = transaction.snapshot.tree.entries[id], entry.isPlaced else {
        done.returnedLocked += 1
        if let key = transaction.snapshot.visibility.hidden[id] ?? nil { keys.insert(key) }
        continue
      }
      ids.append(id)
      // What is in a locked folder stays in that folder.
      if transaction.snapshot.tree.protection(of: id).lock == nil,
        transaction.snapshot.gates(of: id).isEmpty
      {
        let place = transaction.snapshot.reachable(ItemPath(names: restored.names + folder.names))
        try transaction.move(entry, to: transaction.makeFolders(place), title: entry.title)
      } else if entry.presence != .live {
        try transaction.save(transaction.snapshot.open(entry).finish(at: transaction.now))
      }
    }
    for (record, path) in withdrawn {
      ids.append(
        try transaction.addCopy(of: record, at: ItemPath(names: restored.names + path.names)))
    }
    try transaction.releaseOwnTrash()
    done.returned = try ids.compactMap { try transaction.describe($0) }
      .filter { $0.type != .folder || $0.isProtected }.map(\.path).sorted { "\($0)" < "\($1)" }
    let homes = keys.compactMap { transaction.snapshot.visibility.homes[$0] }
    done.returnedInto = try homes.compactMap { try transaction.describe($0)?.path }.sorted {
      "\($0)" < "\($1)"
    }
    return done
  }
}
