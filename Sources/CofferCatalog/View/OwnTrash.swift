import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What merges would have taken from this device, as far as the keys at hand show it. It is in no
/// sync and no archive, so nothing that is done elsewhere can reach it.
package struct OwnTrash: Sendable {
  /// One item or folder. What cannot be opened is part of the row of its locked folder.
  package struct Row: Sendable {
    package let entry: Entry
    package fileprivate(set) var path = ItemPath.top
    /// Whether ``entry`` is a copy, and does not only stand for a locked folder that is still there.
    package let isCopy: Bool
    /// Whether it has values that were forgotten since. It then has an id and a title of its own, so that
    /// it is not taken for the item, and no later copy erases those values from it.
    fileprivate(set) var isApart = false
    /// The copies that it is made of, by their memos' ids.
    fileprivate(set) var copies: [Identifier: KeptCopy] = [:]
    /// Whether any of those is under a password that is not at hand.
    package fileprivate(set) var isLocked = false
    /// Whether it has a password that its folder has given up.
    package var hasFormerPassword: Bool { copies.values.contains { $0.entry.type == .folderKey } }
    /// The same without that, or nil if it has nothing else.
    package var withoutFormerPassword: Row? {
      var row = self
      row.copies = copies.filter { $0.value.entry.type != .folderKey }
      return row.copies.isEmpty ? nil : row
    }
    /// Whether it has the only form of a file that has arrived, and so has no day on which it goes.
    fileprivate var isAwaitingContent = false
    /// What guards the copy besides the vault's key.
    fileprivate(set) var protection = Protection()
  }

  /// Each folder before what it holds.
  package private(set) var rows: [Row] = []
  /// How many rows are left out for want of the vault's password.
  package private(set) var withheld = 0
  private let keyring: Keyring

  /// - Parameter isProven: Whether the vault's password has just been given. Without that, an open
  ///   vault must not be a way round a folder's password.
  package init(_ snapshot: Snapshot, isProven: Bool) throws {
    keyring = snapshot.keyring
    var found = try Self.gather(from: snapshot)
    guard !found.isEmpty else { return }
    var guarded: Set<Identifier> = []
    for (id, row) in found {
      let above = Self.ancestors(of: row.entry, among: found, in: snapshot.tree)
      found[id]?.path = ItemPath(names: above.reversed().map(\.title) + [row.entry.title])
      found[id]?.isAwaitingContent = try row.copies.values.contains(where: snapshot.isOnlyWholeForm)
      let isBehindLock = above.contains {
        !$0.locks.isEmpty && snapshot.tree.locks[$0.id]?.isOpen != true
      }
      if row.isCopy, row.protection.lock == nil,
        isBehindLock || row.copies.values.contains(where: \.wasProtected)
      {
        guarded.insert(id)
      }
    }
    if !isProven { withheld = guarded.count { found[$0]?.entry.isFolder == false } }
    rows = found.values.filter { isProven || !guarded.contains($0.entry.id) }.sorted {
      ($0.path.names.count, $0.entry.id) < ($1.path.names.count, $1.entry.id)
    }
  }

  /// The rows that a path or an id means.
  package func rows(at path: ItemPath) -> [Row] {
    path.resolving(
      { path in rows.filter { $0.entry.id == path.id || $0.path.isEquivalent(to: path) } },
      entry: \.entry)
  }

  package func rows(inside folder: ItemPath) -> [Row] { rows.filter { $0.path.isInside(folder) } }

  /// Those that are not in the folder of another.
  package var outermost: [Row] {
    let ids = Set(rows.map(\.entry.id))
    return rows.filter { !ids.contains($0.entry.parent) }
  }

  package func describe(_ row: Row) throws -> Item {
    var item = try Item(OpenRecord(row.entry.record, keyring: keyring), at: row.path)
    let latest = row.copies.values.max { $0.since < $1.since }
    item.trashed = latest.map { Timestamp($0.since) }
    item.expires = row.isAwaitingContent ? nil : latest.map { Timestamp($0.since.graceEnd) }
    item.keptBecause = row.isAwaitingContent ? .contentPending : latest?.cause
    (item.isDeviceOnly, item.fades) = (
      row.protection.side == .local, row.protection.fade.map { Timestamp($0.deadline) }
    )
    (item.isProtected, item.isLocked) = (!row.entry.locks.isEmpty, row.isLocked)
    return item
  }

  private static func gather(from snapshot: Snapshot) throws -> [Identifier: Row] {
    var unsealing = Unsealing(withKeysOf: snapshot)
    var rows: [Identifier: Row] = [:]
    var closed: [Identifier: [Identifier: KeptCopy]] = [:]
    var forgettings: [Identifier: Set<Identifier>] = [:]
    for (_, _, copy) in snapshot.keptCopies {
      let known = try [copy.entry.record] + snapshot.stored(copy.entry.id).map(\.record)
      forgettings[copy.entry.id, default: []].formUnion(known.flatMap(\.forgettings))
    }
    for (side, id, copy) in snapshot.keptCopies {
      let stored = try copy.entry.record.withoutErasures
      let parts = unsealing.open(stored)
      let inForce = stored.envelopesInForce
      let isShut = !inForce.isEmpty && !inForce.contains(where: parts.opened.contains)
      let lacking = copy.lock.flatMap { snapshot.folderKeys[$0] == nil ? $0 : nil }
      if let key = stored.type == .folderKey ? stored.id : isShut ? inForce[0].seal.lock : lacking {
        closed[key, default: [:]][id] = copy
        continue
      }
      // It fades, and its day's key is out of reach.
      guard !isShut else { continue }
      let isApart =
        copy.cause == .forgotten
        || forgettings[stored.id]?.isSubset(of: stored.forgettings) == false
      var record = isApart ? try apart(parts.record, as: id, snapshot.keyring) : parts.record
      let earlier = rows[record.id]
      if let other = try earlier?.entry.record {
        record = record.joined(with: other, isAtHand: snapshot.isAtHand)
      }
      var row = Row(entry: Entry(record), isCopy: true, copies: earlier?.copies ?? [:])
      (row.copies[id], row.isApart) = (copy, isApart)
      let seal = inForce.first(where: parts.opened.contains)?.seal
      row.protection = Protection(
        side: earlier?.protection.side == .local ? .local : side,
        lock: seal?.lock ?? copy.lock ?? earlier?.protection.lock,
        fade: seal?.fade ?? earlier?.protection.fade)
      row.isLocked = earlier?.isLocked == true || !parts.closed.isEmpty
      rows[record.id] = row
    }
    for (key, copies) in closed {
      let folder = rows.values.filter { $0.entry.locks.contains(key) }.min {
        $0.entry.id < $1.entry.id
      }
      var row = try folder ?? Row(entry: Entry(snapshot.folderStanding(for: key)), isCopy: false)
      row.copies.merge(copies) { $1 }
      row.isLocked = true
      rows[row.entry.id] = row
    }
    return rows
  }

  private static func apart(_ record: Record, as id: Identifier, _ keyring: Keyring) throws
    -> Record
  {
    var copy = try OpenRecord(record, keyring: keyring).copy(as: id)
    let (ending, title) = (" (earlier values)".utf8, record[Field.title]?.data ?? [])
    let value = Value(
      field: Field.title, form: .open,
      data: title.prefix(ItemPath.titleLimit - ending.count) + ending)
    copy.change([value], as: id, at: record.lastVersion?.time ?? Instant(seconds: 0))
    return copy
  }

  /// The folders above an entry, nearest first: those of the vault, or else their copies.
  private static func ancestors(of entry: Entry, among rows: [Identifier: Row], in tree: Tree)
    -> [Entry]
  {
    var (above, seen, next) = ([Entry](), Set([entry.id]), entry.parent)
    while seen.insert(next).inserted {
      if let folder = tree.entries[next], folder.isPlaced {
        return above + [folder] + tree.ancestors(of: folder)
      }
      guard let folder = rows[next]?.entry else { break }
      above.append(folder)
      next = folder.parent
    }
    return above
  }
}

extension Snapshot {
  /// Each with the id of its memo. The copy of a device-only item is in the local ledger.
  package var keptCopies: [(side: Side, id: Identifier, copy: KeptCopy)] {
    ledgers.flatMap { side, ledger in
      ledger.memos.values.compactMap { memo in memo.copy.map { (side, memo.id, $0) } }.sorted {
        $0.1 < $1.1
      }
    }
  }

  /// A folder with a key's id, and with the path of that key's own folder if there is one.
  fileprivate func folderStanding(for key: Identifier) throws -> Record {
    let former = try shared.entries[key]?.record.identifier(Field.home)
    let home = (visibility.homes[key] ?? former).flatMap { tree.entries[$0] }.flatMap {
      $0.isPlaced ? $0 : nil
    }
    var folder = Record(id: key, type: .folder)
    folder.change(
      [
        Value(field: Field.title, form: .open, data: (home?.title ?? "Locked folder").bytes),
        Value(
          field: Field.parent, form: .open, data: (home.map(tree.parent) ?? Tree.top).encoded[...]),
        Value(field: Field.lock, form: .open, data: key.encoded[...]),
      ], at: device.now)
    return folder
  }
}
