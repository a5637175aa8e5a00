import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The first half of drawing a tree from ledgers: each record as the keys at hand show it.
struct Unsealing {
  /// A stored record, with as many of its envelopes opened as can be.
  struct Parts {
    let record: Record
    let opened: [Envelope]
    let closed: [Envelope]
  }

  private(set) var entries: [Identifier: Entry]
  private(set) var protections: [Identifier: Protection] = [:]
  private(set) var visibility = Visibility()
  /// The folders that have a lock, and the records that format 1 moved and an edit has revived.
  private(set) var lockedFolders: [Entry] = []
  private(set) var revivedMoves: [Entry] = []

  private let snapshot: Snapshot
  private let vault: Identifier
  private var days: [Fade: DayKey] = [:]

  /// It opens no record of the ledgers, only those that it is given.
  init(withKeysOf snapshot: Snapshot) {
    (self.snapshot, vault, entries) = (snapshot, snapshot.keyring.vault, [:])
  }

  init(_ snapshot: Snapshot) throws {
    self.init(withKeysOf: snapshot)
    entries = snapshot.shared.entries
    let local = snapshot.ledger(.local)?.entries.filter { $0.value.presence != .purged } ?? [:]
    for entry in snapshot.shared.entries.values where entry.isPlaced && local[entry.id] == nil {
      if let key = entry.soleKey, snapshot.folderKeys[key] == nil {
        (entries[entry.id], visibility.hidden[entry.id]) = (nil, key)
        visibility.keysInUse.insert(key)
        continue
      }
      if entry.hasEnvelopes {
        try add(entry.record, on: .shared, sharedCopy: nil)
        continue
      }
      if !entry.locks.isEmpty { lockedFolders.append(entry) }
      if entry.successor != nil { revivedMoves.append(entry) }
    }
    for (id, entry) in local {
      let (own, copy) = (try entry.record, try snapshot.shared.entries[id]?.record)
      if copy.flatMap(own.withdrawal(from:)) != nil { visibility.withdrawn.insert(id) }
      try add(own, on: .local, sharedCopy: copy?.presence == .purged ? nil : copy)
    }
    lockedFolders.sort { $0.id < $1.id }
  }

  mutating func open(_ stored: Record) -> Parts {
    var (contents, opened, closed) = ([Record](), [Envelope](), [Envelope]())
    for envelope in stored.envelopes {
      if let lock = envelope.seal.lock { visibility.keysInUse.insert(lock) }
      if let keys = keys(for: envelope.seal) {
        if let content = try? stored.open(envelope, with: keys, vault: vault) {
          contents.append(content)
          opened.append(envelope)
          continue
        }
        visibility.altered += 1
      }
      closed.append(envelope)
    }
    let record =
      stored.envelopes.isEmpty || opened.isEmpty && !stored.hasOpenChanges
      ? stored : stored.opened(with: contents, isAtHand: snapshot.isAtHand)
    return Parts(record: record, opened: opened, closed: closed)
  }

  /// Puts a record that has envelopes, or is local, where it belongs: among the faded, the hidden,
  /// the purged or the entries.
  ///
  /// - Parameter sharedCopy: The shared ledger's, if another device has changed an item that this
  ///   one has taken for itself.
  private mutating func add(_ stored: Record, on side: Side, sharedCopy: Record?) throws {
    let (id, inForce) = (stored.id, stored.envelopesInForce)
    entries[id] = nil
    if hasFaded(inForce) {
      visibility.faded.insert(id)
      return
    }

    let own = open(stored)
    let shared = sharedCopy.map { open($0) }
    let leading = inForce.first(where: own.opened.contains)
    if let first = inForce.first, leading == nil {
      hide(id, behind: first)
      if stored.isScattered || sharedCopy != nil || first.hasConflict { contest(id, own.closed) }
      return
    }

    var record = own.record
    if let shared, shared.record.hasOpenChanges { record.absorb(shared.record) }
    let hasAbsorbed = record.openEdits.count > own.record.openEdits.count
    let known = Set(record.openEdits + record.overruled)
    let withUnknownEdits = (own.closed + (shared?.closed ?? [])).filter {
      !stored.unsettled(in: $0).allSatisfy(known.contains)
    }
    contest(id, withUnknownEdits)

    if record.presence == .purged {
      // An edit that the purge has not seen outlives it, even one that cannot be opened now.
      if let envelope = withUnknownEdits.first {
        hide(id, behind: envelope)
      } else {
        visibility.spent.append((side, record))
      }
      return
    }

    var protection = Protection(side: side, lock: leading?.seal.lock, fade: leading?.seal.fade)
    // A change that was made in a locked folder does not leave it by being taken in.
    if protection.lock == nil, hasAbsorbed, let shared {
      protection.lock = sharedCopy?.envelopesInForce.first(where: shared.opened.contains)?.seal.lock
    }
    add(Entry(record), under: protection)
    let isUnderReplacedKey = own.opened.compactMap(\.seal.lock).contains {
      snapshot.newestKeys[$0] != $0
    }
    if hasAbsorbed || isUnderReplacedKey || isUntidy(stored, own) { visibility.untidy.insert(id) }
  }

  private mutating func add(_ entry: Entry, under protection: Protection) {
    entries[entry.id] = entry
    if protection != Protection() { protections[entry.id] = protection }
    if protection.lock == nil, !entry.locks.isEmpty { lockedFolders.append(entry) }
  }

  private mutating func hide(_ id: Identifier, behind envelope: Envelope) {
    visibility.hidden.updateValue(envelope.seal.lock, forKey: id)
  }

  /// Whether the key of any of their days is gone. It notes when the next one goes.
  private mutating func hasFaded(_ envelopes: [Envelope]) -> Bool {
    for case let fade? in envelopes.map(\.seal.fade) {
      if case .gone = dayKey(for: fade) { return true }
      visibility.nextFade = min(visibility.nextFade ?? fade.deadline, fade.deadline)
    }
    return false
  }

  /// An item that two devices have each locked, and nobody has changed, stays under both passwords.
  private func isUntidy(_ stored: Record, _ parts: Parts) -> Bool {
    if parts.opened.contains(where: stored.holdsFaded) { return true }
    guard let first = parts.opened.first else { return false }
    return !stored.openEdits.isEmpty
      || parts.opened.contains { stored.unsettled(in: $0) != stored.unsettled(in: first) }
  }

  private mutating func contest(_ id: Identifier, _ envelopes: [Envelope]) {
    for case let key? in envelopes.map(\.seal.lock) {
      visibility.contested[key, default: []].insert(id)
    }
  }

  private mutating func keys(for seal: Seal) -> [Key<Role.Sealing>]? {
    var keys: [Key<Role.Sealing>] = []
    if let fade = seal.fade {
      guard case .there(let key) = dayKey(for: fade) else { return nil }
      keys.append(key)
    }
    guard let lock = seal.lock else { return keys }
    return snapshot.folderKeys[lock].map { keys + [$0] }
  }

  private mutating func dayKey(for fade: Fade) -> DayKey {
    if let known = days[fade] { return known }
    let key = snapshot.device.dayKey(for: fade)
    if case .withheld(let problem) = key { visibility.fadeProblem = problem }
    days[fade] = key
    return key
  }
}

extension Record {
  /// Of a local record: the erasure that its copy in the shared ledger still lacks. It names only
  /// edits that the shared ledger has known, so it tells nothing of what has happened here since.
  func withdrawal(from copy: Record) -> (kind: Edit.Kind, edits: Set<Identifier>)? {
    let (erased, present) = (copy.seen(by: \.isErasing), copy.allEdits)
    let held = erased.union(present).intersection(allEdits + overruled)
    if envelopesInForce.contains(where: { $0.seal.fade != nil }) {
      return held.isSubset(of: copy.faded) ? nil : (.fading, held)
    }
    return held.isSubset(of: erased) ? nil : (.withdrawal, held)
  }
}
