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
    (hidden, exposed, finished, warnings) = ([:], [], [:], [])
    (nextFade, fadeProblem, search) = (nil, nil, SearchIndex())
    sites = SiteIndex()
    for (id, entry) in local?.entries ?? [:] {
      (all[id], shelters[id]) = (entry, Shelter(side: .local))
    }
    let sheltering = try all.values.filter { $0.isSheltering && $0.presence != .purged }.map {
      try $0.record
    }

    var locks: [Identifier: Tree.Lock] = [:]
    for record in sheltering {
      if let origin = try record.identifier(Field.origin), let old = all[origin],
        old.isPlaced, old.successor == nil
      {
        finished[origin] = record.id
      }
      guard let key = try record.folderLock?.id else { continue }
      // What it holds is not marked as trashed, and so would bring it back if it were open.
      if record.presence != .live { folderKeys[key] = nil }
      locks[record.id] = Tree.Lock(key: key, isOpen: folderKeys[key] != nil)
    }

    var days: [Shelter.Fade: DayKey] = [:]
    for envelope in sheltering where envelope.type == .envelope {
      let id = envelope.id
      let shelter = Shelter(
        side: shelters[id]?.side ?? .shared, lock: try envelope.identifier(Field.folderKey),
        fade: try envelope[Field.fade].map { try Shelter.Fade(decoding: $0.data) })
      if let fade = shelter.fade, days[fade] == nil { days[fade] = dayKey(for: fade, at: now) }
      all[id] = try reveal(envelope, in: shelter, day: shelter.fade.flatMap { days[$0] })
      shelters[id] = shelter
    }
    for id in finished.keys { all[id] = nil }
    tree = Tree(all, shelters: shelters, locks: locks)
    let astray = findStrays(sheltering.filter { $0.successor != nil }.map(\.id))
    for id in astray { (all[id], hidden[id]) = (nil, .some(nil)) }
    if !astray.isEmpty { tree = Tree(all, shelters: shelters, locks: locks) }

    for folder in sheltering.compactMap({ all[$0.id] }) where folder.isFolder {
      if try tree.isLive(folder) && !strayLocks(of: folder).isEmpty {
        warnings.insert(
          "Some items in '\(tree.path(of: folder))' are under a password that it had on another device. Run 'coffer folder unprotect' on it."
        )
      }
      // Until protecting a folder has finished, it holds records that are not sealed again yet.
      guard let lock = locks[folder.id], !lock.isOpen else { continue }
      for entry in tree.descendants(of: parts(of: folder)) {
        (all[entry.id], hidden[entry.id]) = (nil, lock.key)
        exposed.insert(lock.key)
      }
    }
    if !exposed.isEmpty { tree = Tree(all, shelters: shelters, locks: locks) }
  }

  /// The envelope of `record`, with one edit more than it had.
  func envelop(_ record: Record, in shelter: Shelter) throws -> Record {
    var envelope =
      try ledger(shelter.side)?.entries[record.id]?.record ?? Record(id: record.id, type: .envelope)
    // The envelope has no need of a clock, so it does not tell when the item was used.
    let never = Instant(seconds: 0)
    guard record.presence != .purged else {
      envelope.purge(becoming: record.successor, at: never)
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

  /// What is in an envelope, or nil if that is now among the hidden or the finished.
  private mutating func reveal(_ envelope: Record, in shelter: Shelter, day: DayKey?) throws
    -> Entry?
  {
    var keys = shelter.lock.map { [folderKeys[$0]] } ?? []
    switch day {
    case .gone:
      finished[envelope.id] = .some(nil)
      return nil
    case .withheld: keys.append(nil)
    case .there(let key): keys.append(key)
    case nil: break
    }
    if case let known = keys.compactMap(\.self), known.count == keys.count {
      do { return Entry(try open(envelope, with: known)) } catch
        where error is Unauthentic || error is Malformed
      {
        warnings.insert(
          "An item that fades or is in a locked folder has been altered, and cannot be opened. Get it from a backup."
        )
      }
    }
    hidden[envelope.id] = .some(shelter.lock)
    return nil
  }

  /// Bodies that were written in two places at once merge like any two copies of a record.
  ///
  /// - Parameter keys: Outermost first.
  private func open(_ envelope: Record, with keys: [Key<Role.Sealing>]) throws -> Record {
    var bodies = try envelope.heads(of: Field.body).map { head in
      let body = try keys.reduce(Array(head.value.data)) {
        try $1.open($0, in: context(envelope.id))
      }
      return try Record(decoding: body[...])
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

  private enum DayKey {
    case there(Key<Role.Sealing>)
    case withheld, gone
  }

  /// Only a time that the chain has accepted destroys an item that could still be opened. Whatever
  /// else keeps it from opening only hides it.
  private mutating func dayKey(for fade: Shelter.Fade, at now: Instant) -> DayKey {
    do {
      if fade.deadline <= now { dayKeys.advanceInPassing() }
      switch try dayKeys.state(chain: fade.chain, deadline: fade.deadline) {
      case .faded: return .gone
      case .alive:
        guard let key = try dayKeys.key(chain: fade.chain, deadline: fade.deadline) else {
          return .gone
        }
        nextFade = min(nextFade ?? fade.deadline, fade.deadline)
        return .there(key)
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

  func identifier(_ field: Name) throws -> Identifier? {
    try self[field].map { try Identifier(decoding: $0.data) }
  }
}
