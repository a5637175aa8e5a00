import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What the roots of earlier keys at a remote would change, were they merged.
package struct Offers {
  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  package init(of vault: LocalVault) { self.vault = vault }

  /// One for each remote at which the last sync found any.
  package func list(through connect: Connector) throws -> [Offer] {
    try catalog.holdingBlocks {
      let before = try catalog.wholeLedger(to: "sync")
      return try before.remotes.filter { !$0.view.heads.allSatisfy(\.isMerged) }.compactMap {
        remote in
        let replica = try vault.replica(of: connect(remote.target))
        let roots = try RemoteRoots(replica, last: remote.view, catalog.storage) { _ in true }
        let read = try roots.former.compactMap { root in
          try ledger(of: root, at: replica, before).map { (root, $0) }
        }
        guard !read.isEmpty else { return nil }
        return Offer(
          remote: replica.name, roots: read.map { "\($0.0.copies[0])" },
          changes: try changes(in: read.map(\.1), to: before))
      }
    }
  }

  /// Nil if it cannot be read, which is no failure: it may be anybody's.
  func ledger(of root: Root, at replica: Replica, _ before: Ledger) throws -> Ledger? {
    do {
      let ledger = try Pull([root], from: replica, into: vault, before).ledgers[0]
      return ledger.isComplete ? ledger : nil
    } catch  where error is Malformed || error is Unauthentic {
      return nil
    }
  }

  /// Whether the vault has all that a root has, apart from settings, which are never taken from one.
  func isSpent(_ root: Root, at replica: Replica, _ before: Ledger) throws -> Bool {
    guard let other = try ledger(of: root, at: replica, before) else { return false }
    var merged = before
    return try merged.merge([other.withoutSettings], segments: []) { _ in false }.isEmpty
  }

  private func changes(in others: [Ledger], to before: Ledger) throws -> [Offer.Change] {
    var merged = before
    let ids = try merged.merge(others.map(\.withoutSettings), segments: []) { _ in false }
    merged.hear(of: others.flatMap(\.peers).filter { before.name(of: $0.id) == nil })
    let (then, now) = (try snapshot(of: before), try snapshot(of: merged))
    let all = try ids.compactMap { try change(to: $0, from: then, to: now) }
    return all.sorted { ("\($0.path)", $0.kind.rawValue) < ("\($1.path)", $1.kind.rawValue) }
      .withoutRepeats
  }

  private func snapshot(of ledger: Ledger) throws -> Snapshot {
    try Snapshot(of: [(.shared, ledger)], folderKeys: catalog.openKeys, on: catalog.device)
  }

  private func change(to id: Identifier, from then: Snapshot, to now: Snapshot) throws -> Offer
    .Change?
  {
    let (old, new) = (then.tree.entries[id], now.tree.entries[id])
    let known = Set(try (old ?? then.shared.entries[id])?.record.edits.map(\.id) ?? [])
    let edits =
      try (new ?? now.shared.entries[id])?.record.edits.filter { !known.contains($0.id) } ?? []
    func change(_ kind: Offer.Change.Kind, _ path: ItemPath) -> Offer.Change {
      Offer.Change(
        kind, path,
        fields: kind == .changed
          ? edits.flatMap(\.values).map { Field.label($0.field) }.withoutRepeats : [],
        device: edits.lazy.compactMap { now.shared.name(of: DeviceID(leading: $0.id)) }.last)
    }
    switch (old?.isPlaced == true ? old : nil, new?.isPlaced == true ? new : nil) {
    case (nil, let new?): return change(.added, now.tree.path(of: new))
    case (let old?, nil):
      return change(now.visibility.hidden[id] == nil ? .erased : .locked, then.tree.path(of: old))
    case (let old?, let new?):
      let isLive = now.tree.isLive(new)
      let kind: Offer.Change.Kind =
        then.tree.isLive(old) == isLive ? .changed : isLive ? .restored : .trashed
      return change(kind, now.tree.path(of: new))
    case (nil, nil):
      // It is hidden in a locked folder, is a folder's key, or has come and gone.
      let key = (now.visibility.hidden[id] ?? then.visibility.hidden[id] ?? id) ?? id
      return [now, then].lazy.compactMap { snapshot in
        snapshot.visibility.homes[key].flatMap { snapshot.tree.entries[$0] }.map(snapshot.tree.path)
      }.first.map { change(.inside, $0) }
    }
  }
}
