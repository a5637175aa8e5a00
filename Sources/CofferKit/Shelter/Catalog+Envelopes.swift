import CofferCrypto
import CofferDevice
import CofferSystem

/// A record in a locked folder, or one that fades, is sealed whole inside an envelope: a record
/// with the same id that shows only which keys it needs and where its streams lie.
extension Catalog {
  /// Builds the tree anew from the ledgers, with the keys at hand.
  mutating func show(at now: Instant) throws {
    var all = shared.entries
    var shelters: [Identifier: Shelter] = [:]
    var locks: [Identifier: Tree.Lock] = [:]
    (hidden, finished, nextFade, fadeProblem, search) = ([:], [], nil, nil, SearchIndex())
    for (id, entry) in local?.entries ?? [:] {
      (all[id], shelters[id]) = (entry, Shelter(side: .local))
    }

    var dayKeys: [Shelter.Fade: DayKey] = [:]
    for entry in all.values.filter(\.isSheltering) where entry.presence != .purged {
      let record = try entry.record
      if let origin = try record.identifier(Field.origin), all[origin]?.isPlaced == true {
        finished.insert(origin)
      }
      if let lock = try record.folderLock {
        locks[entry.id] = Tree.Lock(key: lock.id, isOpen: folderKeys[lock.id] != nil)
      }
      guard entry.type == .envelope else { continue }
      let fade = try record[Field.fade].map { try Shelter.Fade(decoding: $0.data) }
      let shelter = Shelter(
        side: shelters[entry.id]?.side ?? .shared, lock: try record.identifier(Field.folderKey),
        fade: fade)
      if let fade, dayKeys[fade] == nil { dayKeys[fade] = dayKey(for: fade, at: now) }
      let day = fade.flatMap { dayKeys[$0] }
      all[entry.id] = nil
      if case .gone = day {
        finished.insert(entry.id)
      } else if case .withheld = day {
        hidden[entry.id] = .some(shelter.lock)
      } else if let lock = shelter.lock, folderKeys[lock] == nil {
        hidden[entry.id] = lock
      } else {
        (all[entry.id], shelters[entry.id]) = (Entry(try open(record, in: shelter)), shelter)
      }
    }
    for id in finished { all[id] = nil }
    tree = Tree(all, shelters: shelters, locks: locks)

    // Until protecting a folder has finished, it holds records that are not sealed again yet.
    let exposed = locks.filter { !$0.value.isOpen }.flatMap { id, lock in
      tree.descendants(of: [id]).map { ($0.id, lock.key) }
    }
    guard !exposed.isEmpty else { return }
    for (id, key) in exposed { (all[id], hidden[id]) = (nil, key) }
    tree = Tree(all, shelters: shelters, locks: locks)
  }

  /// The envelope of `record`, with one edit more than it had.
  func envelop(_ record: Record, in shelter: Shelter) throws -> Record {
    var envelope =
      try ledger(shelter.side)?.entries[record.id]?.record ?? Record(id: record.id, type: .envelope)
    // The envelope has no need of a clock, so it does not tell when the item was used.
    let never = Instant(seconds: 0)
    guard record.presence != .purged else {
      envelope.delete(.purge, id: .random(), at: never)
      return envelope
    }
    var inner = record
    (envelope.streams, inner.streams) = (record.streams, [])
    let body = try keys(of: shelter).reduce(inner.encoded) { $1.seal($0, in: context(record.id)) }
    var values = [Value(field: Field.body, form: .latest, data: body[...])]
    if envelope.edits.isEmpty {
      let clear = [
        (Field.folderKey, shelter.lock?.encoded), (Field.fade, shelter.fade?.encoded),
        (Field.origin, record[Field.origin].map { Array($0.data) }),
      ]
      for case (let field, let data?) in clear {
        values.append(Value(field: field, form: .open, data: data[...]))
      }
    }
    envelope.change(values, at: never)
    return envelope
  }

  /// Bodies that were written in two places at once merge like any two copies of a record.
  private func open(_ envelope: Record, in shelter: Shelter) throws -> Record {
    let keys = try keys(of: shelter).reversed()
    var bodies = try envelope.heads(of: Field.body).map { head in
      try Record(
        decoding: keys.reduce(Array(head.value.data)) { try $1.open($0, in: context(envelope.id)) }[
          ...])
    }
    guard var record = bodies.popLast(), record.id == envelope.id else { throw Malformed() }
    for other in bodies { record.merge(other) }
    record.streams = envelope.streams
    return record
  }

  /// The keys that seal a body, innermost first.
  private func keys(of shelter: Shelter) throws -> [Key<Role.Sealing>] {
    var keys: [Key<Role.Sealing>] = []
    if let fade = shelter.fade {
      guard let key = try dayKeys.key(chain: fade.chain, deadline: fade.deadline) else {
        throw CofferError(.notFound, "The item has faded meanwhile.")
      }
      keys.append(key)
    }
    if let lock = shelter.lock {
      guard let key = folderKeys[lock] else {
        throw CofferError(
          .locked,
          "The folder has been locked meanwhile. Run 'coffer folder unlock', then try again.")
      }
      keys.append(key)
    }
    return keys
  }

  private func context(_ id: Identifier) -> Context {
    Context("envelope-v1", shared.storage.keyring.vault.encoded, id.encoded)
  }

  private enum DayKey { case there, withheld, gone }

  /// Only a time that the chain has accepted destroys anything. Whatever else keeps an item from
  /// opening only hides it.
  private mutating func dayKey(for fade: Shelter.Fade, at now: Instant) -> DayKey {
    do {
      if fade.deadline <= now { dayKeys.advanceInPassing() }
      switch try dayKeys.state(chain: fade.chain, deadline: fade.deadline) {
      case .faded: return .gone
      case .alive:
        guard try dayKeys.key(chain: fade.chain, deadline: fade.deadline) != nil else {
          return .gone
        }
        nextFade = min(nextFade ?? fade.deadline, fade.deadline)
        return .there
      case .uncertain:
        fadeProblem =
          "The clock has jumped ahead, so fading items are hidden but not destroyed. If it is right, run 'coffer fade'."
      case .unknownChain:
        if fade.deadline <= now { return .gone }
        fadeProblem =
          "Some fading items cannot be opened, because this device no longer has their keys."
      }
    } catch {
      fadeProblem = "Fading items cannot be opened now. \(error)"
    }
    return .withheld
  }
}

extension Record {
  /// The folder that the record names.
  var parent: Identifier { (try? identifier(Field.parent)) ?? Tree.top }

  var folderLock: FolderLock? {
    get throws { try self[Field.lock].map { try FolderLock(decoding: $0.data) } }
  }

  func identifier(_ field: Name) throws -> Identifier? {
    try self[field].map { try Identifier(decoding: $0.data) }
  }
}
