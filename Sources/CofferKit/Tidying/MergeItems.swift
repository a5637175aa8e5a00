import CofferCatalog
import CofferLedger
import CofferSystem

/// Joins duplicates, as ``Vault/merge(_:)`` describes. The reply is the item that stays.
package struct MergeItems: VaultRequest, WireRequest {
  package static let name = "item.merge"
  package static let policy = Policy.use

  private let paths: [ItemPath]

  package init(_ paths: [ItemPath]) { self.paths = paths }

  package func run(in vault: Vault) throws -> Item {
    let (item, id, setAside, code, isDisclosed) = try vault.catalog.write { transaction in
      let (keeper, others) = try entries(in: transaction.snapshot)
      var union = try Union(of: transaction.snapshot.open(keeper))
      for other in others {
        try union.take(
          transaction.snapshot.open(other), at: transaction.snapshot.exactPath(of: other))
      }
      let code = try heldCode(among: [keeper] + others, joinedIn: union.open, in: vault)
      let isDisclosed =
        transaction.snapshot.isShared(keeper) && !others.allSatisfy(transaction.snapshot.isShared)
      // Even an edit that sets nothing keeps it from going with a deletion that did not see this one,
      // as when two devices merge one pair each its own way.
      try transaction.save(union.open.finish(at: vault.now))
      try transaction.trash(others)
      guard let item = try transaction.describe(keeper.id) else {
        throw CofferError.changedMeanwhile
      }
      return (item, keeper.id, union.setAside, code, isDisclosed)
    }
    if let code { vault.state.codes.hold(code, for: id) }
    if isDisclosed {
      vault.monitor.tell(
        "'\(item.path)' is shared: whoever has the mirror of that folder will see all that was merged into it."
      )
    }
    if !setAside.isEmpty {
      let names = setAside.map { "'\($0.utf8.printable)'" }.joined(separator: ", ")
      vault.monitor.tell(
        "Some values differed. Those of the item that stays are in use, and the rest are in \(names)."
      )
    }
    return code == nil ? item : item.listingCode
  }

  /// The security code that is kept until the lock for any of some cards. Throws if they have two.
  private func heldCode(among cards: [Entry], joinedIn joined: OpenRecord, in vault: Vault) throws
    -> [UInt8]?
  {
    let held = cards.compactMap { vault.state.codes[$0.id] }
    guard let code = held.first else { return nil }
    // The card that stays may have had both before. One that it gains would show only after the lock.
    let field = Field.secret(Name(FieldSpec.code.name))
    let hadBoth = vault.state.codes.holds(joined.record.id) && joined.record[field] != nil
    let saved = hadBoth ? nil : try joined[field].map(joined.shownText)
    guard (held + [saved ?? code]).allSatisfy({ $0 == code }) else {
      throw CofferError(
        .conflict,
        "The cards have different security codes, and one is kept only until the lock. Remove the one that is out of date, or keep both items."
      )
    }
    return code
  }

  private func entries(in snapshot: Snapshot) throws -> (keeper: Entry, others: [Entry]) {
    var all: [Entry] = []
    for path in paths {
      // A path that several items have means them all, with the one whose secret was set last first.
      let named = snapshot.entries(named: path).filter { !$0.isFolder }
      let found =
        try named.count > 1 ? newestFirst(named, at: path, in: snapshot) : [snapshot.item(path)]
      all += found.filter { new in !all.contains { $0.id == new.id } }
    }
    guard all.count > 1 else {
      throw CofferError(.invalid, "It takes two items to merge. Name another.")
    }
    // A code or a note joins what it belongs to, whichever was named first.
    let keeper =
      all.first { $0.type != .otp && $0.type != .note } ?? all.first { $0.type == .otp } ?? all[0]
    for entry in all { try check(entry, joining: keeper, in: snapshot) }
    return (keeper, all.filter { $0.id != keeper.id })
  }

  private func newestFirst(_ entries: [Entry], at path: ItemPath, in snapshot: Snapshot) throws
    -> [Entry]
  {
    guard Set(entries.compactMap(\.username)).count <= 1 else {
      throw snapshot.ambiguity(path, entries)
    }
    func secretSet(in record: Record) -> Instant {
      let field = Field.secret(Name(record.type.mainField))
      let edit =
        record[field] == nil ? nil : record.edits.last { $0.values.contains { $0.field == field } }
      return edit?.time ?? Instant(seconds: 0)
    }
    return try entries.map { (entry: $0, time: secretSet(in: try $0.record)) }
      .sorted { $0.time > $1.time }.map(\.entry)
  }

  private func check(_ entry: Entry, joining keeper: Entry, in snapshot: Snapshot) throws {
    let (path, target) = (snapshot.exactPath(of: entry), snapshot.exactPath(of: keeper))
    guard entry.type != .file else {
      throw CofferError(.invalid, "'\(path)' is a file, and files are not merged. Leave it out.")
    }
    guard [keeper.type, .note].contains(entry.type) || (keeper.type, entry.type) == (.login, .otp)
    else {
      throw CofferError(
        .invalid, "'\(path)' and '\(target)' are items of different types. Leave one out.")
    }
    // Its values would else leave a locked folder or this device, or begin to fade, or cease to.
    guard snapshot.protection(of: entry) == snapshot.protection(of: keeper) else {
      throw CofferError.protectedDifferently(path, target)
    }
    guard try snapshot.open(entry).conflicts.isEmpty else {
      throw CofferError(
        .conflict, "'\(path)' was changed in two places at once.", remedy: .settleConflicts)
    }
  }
}

extension CofferError {
  static func protectedDifferently(_ first: ItemPath, _ second: ItemPath) -> CofferError {
    CofferError(
      .conflict,
      "'\(first)' and '\(second)' are protected differently: by a locked folder, by this device or by fading. Make them alike first."
    )
  }
}
