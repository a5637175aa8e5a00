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
  private(set) var shelters: [Identifier: Shelter] = [:]
  private(set) var sight = Sight()
  /// The folders that have a lock, and the records that format 1 moved and an edit has revived.
  private(set) var lockedFolders: [Entry] = []
  private(set) var strays: [Entry] = []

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
      if entry.hasEnvelopes {
        try show(entry.record, on: .shared, before: nil)
        continue
      }
      if !entry.locks.isEmpty { lockedFolders.append(entry) }
      if entry.successor != nil { strays.append(entry) }
    }
    for (id, entry) in local {
      let (own, copy) = (try entry.record, try snapshot.shared.entries[id]?.record)
      if copy.flatMap(own.withdrawal(from:)) != nil { sight.withdrawn.insert(id) }
      try show(own, on: .local, before: copy?.presence == .purged ? nil : copy)
    }
    lockedFolders.sort { $0.id < $1.id }
  }

  mutating func open(_ stored: Record) -> Parts {
    var (contents, opened, closed) = ([Record](), [Envelope](), [Envelope]())
    for envelope in stored.envelopes {
      if let lock = envelope.seal.lock { sight.keysInUse.insert(lock) }
      if let keys = keys(for: envelope.seal) {
        if let content = try? stored.open(envelope, with: keys, vault: vault) {
          contents.append(content)
          opened.append(envelope)
          continue
        }
        sight.altered += 1
      }
      closed.append(envelope)
    }
    let record =
      stored.envelopes.isEmpty || opened.isEmpty && !stored.hasOpenChanges
      ? stored : stored.opened(with: contents, isAtHand: snapshot.isAtHand)
    return Parts(record: record, opened: opened, closed: closed)
  }

  /// - Parameter copy: The shared ledger's, if another device has changed an item that this one has
  ///   taken for itself.
  private mutating func show(_ stored: Record, on side: Side, before copy: Record?) throws {
    let (id, inForce) = (stored.id, stored.envelopesInForce)
    entries[id] = nil
    for case let fade? in inForce.map(\.seal.fade) {
      guard case .gone = dayKey(for: fade) else {
        sight.nextFade = min(sight.nextFade ?? fade.deadline, fade.deadline)
        continue
      }
      sight.faded.insert(id)
      return
    }
    let (own, other) = (open(stored), copy.map { open($0) })
    let leading = inForce.first(where: own.opened.contains)
    guard inForce.isEmpty || leading != nil else {
      sight.hidden[id] = .some(inForce[0].seal.lock)
      if stored.isScattered || copy != nil || inForce[0].hasConflict { contest(id, own.closed) }
      return
    }

    var record = own.record
    let ownEdits = record.openEdits.count
    if let other, other.record.hasOpenChanges { record.absorb(other.record) }
    let shown = Set(record.openEdits + record.overruled)
    let waiting = (own.closed + (other?.closed ?? [])).filter {
      !stored.unsettled(in: $0).allSatisfy(shown.contains)
    }
    contest(id, waiting)
    guard record.presence != .purged else {
      if let envelope = waiting.first {
        sight.hidden[id] = .some(envelope.seal.lock)
      } else {
        sight.spent.append((side, record))
      }
      return
    }
    entries[id] = Entry(record)
    var shelter = Shelter(side: side, lock: leading?.seal.lock, fade: leading?.seal.fade)
    // A change that was made in a locked folder does not leave it by being taken in.
    if shelter.lock == nil, record.openEdits.count > ownEdits, let other {
      shelter.lock = copy?.envelopesInForce.first(where: other.opened.contains)?.seal.lock
    }
    if shelter != Shelter() { shelters[id] = shelter }
    if record.openEdits.count > ownEdits || isUntidy(stored, own) { sight.untidy.insert(id) }
    if shelter.lock == nil, let entry = entries[id], !entry.locks.isEmpty {
      lockedFolders.append(entry)
    }
  }

  /// An item that two devices have each locked, and nobody has changed, stays under both passwords.
  private func isUntidy(_ stored: Record, _ parts: Parts) -> Bool {
    if parts.opened.contains(where: stored.holdsFaded) { return true }
    guard let first = parts.opened.first else { return false }
    return !stored.openEdits.isEmpty
      || parts.opened.contains { stored.unsettled(in: $0) != stored.unsettled(in: first) }
  }

  private mutating func contest(_ id: Identifier, _ envelopes: [Envelope]) {
    for case let key? in envelopes.map(\.seal.lock) { sight.contested[key, default: []].insert(id) }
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
    if case .withheld(let problem) = key { sight.fadeProblem = problem }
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
