import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Giving folders locks, and taking them away. What they hold follows in rounds.
extension Transaction {
  /// Locks a folder with a new key, which stays at hand. ``tidy(budget:)`` seals what it holds.
  package mutating func lock(_ folder: Entry, with wrap: FolderWrap, _ key: Key<Role.Sealing>)
    throws
  {
    var record = Record(id: wrap.key, type: .folderKey)
    record.change([wrap.value, Self.home(folder)], at: now)
    try change(.shared) { try $0.save(record) }
    try remember([wrap])
    snapshot.folderKeys[wrap.key] = key
    var open = try snapshot.open(folder)
    open.set(Field.lock, open: wrap.key.encoded)
    try save(open.finish(at: now))
    try refresh()
  }

  /// Takes the locks from folders that are shown as one. ``unseal(_:budget:)`` does the rest.
  package mutating func removeLocks(of folders: [Entry]) throws {
    for folder in folders where !folder.locks.isEmpty {
      for key in folder.locks {
        guard var record = try snapshot.shared.entries[key]?.record,
          try record.identifier(Field.home) != folder.id
        else { continue }
        record.change([Self.home(folder)], at: now)
        try change(.shared) { try $0.save(record) }
      }
      var open = try snapshot.open(folder)
      open.clear(Field.lock)
      try store(open.finish(at: now), in: Protection(), isMoved: false)
    }
    isStale = true
  }

  /// Gives locked folders the key of `wrap` in place of those that it holds, whose own wraps are
  /// erased. The keys stay at hand, and ``tidy(budget:)`` seals the items again.
  package mutating func replaceKeys(_ keys: FolderKeyring, with wrap: FolderWrap) throws {
    let former = Array(wrap.keys.dropFirst())
    let first = snapshot.firstKey(of: former[0])
    let homes = Set(former.compactMap { snapshot.visibility.homes[$0] })
    guard let home = homes.min().flatMap({ snapshot.tree.entries[$0] }) else {
      throw CofferError.changedMeanwhile
    }
    var own = Record(id: wrap.key, type: .folderKey)
    own.change([wrap.value, Self.home(home), Self.link(Field.firstKey, first)], at: now)
    try change(.shared) { try $0.save(own) }
    for key in former {
      guard var record = try snapshot.shared.entries[key]?.record, !record.wraps.isEmpty else {
        continue
      }
      for old in record.wraps { try change(.shared) { $0.forget(memo: old.id) } }
      record.change([Value(field: Field.wrap, form: .cleared, data: [])], at: now)
      record.change([Self.link(Field.successor, wrap.key)], at: now, replacing: false)
      try change(.shared) { try $0.save(record) }
    }
    try remember([wrap])
    for folder in snapshot.tree.locks.keys.sorted().compactMap({ snapshot.tree.entries[$0] })
    where folder.locks.contains(where: former.contains) && snapshot.tree.isLive(folder) {
      // A second password that another device gave it goes too, unless something needs it.
      let kept = folder.locks.filter {
        former.contains($0) || snapshot.firstKey(of: $0) != first || isNeeded($0)
      }
      var record = try folder.record
      let dropsSome = kept.count < folder.locks.count
      record.change([Self.link(Field.lock, wrap.key)], at: now, replacing: dropsSome)
      for key in kept where dropsSome {
        record.change([Self.link(Field.lock, key)], at: now, replacing: false)
      }
      try save(record)
    }
    snapshot.folderKeys.merge(keys) { $1 }
    try refresh()
  }

  private func isNeeded(_ key: Identifier) -> Bool {
    snapshot.visibility.contested[key] != nil || snapshot.visibility.hidden.values.contains(key)
  }

  /// Notes that the password of some wraps has been given on this device.
  package mutating func remember(_ wraps: [FolderWrap]) throws {
    for wrap in wraps where snapshot.shared.memos[wrap.id] == nil {
      try change(.shared) { $0.remember(Memo(wrap.id, .knownWrap)) }
    }
  }

  /// Has some keys at hand from now on.
  package mutating func admit(_ keys: FolderKeyring) throws {
    guard keys.keys.contains(where: { snapshot.folderKeys[$0] == nil }) else { return }
    snapshot.folderKeys.merge(keys) { $1 }
    try refresh()
  }

  private static func home(_ folder: Entry) -> Value { link(Field.home, folder.id) }

  private static func link(_ field: Name, _ id: Identifier) -> Value {
    Value(field: field, form: .open, data: id.encoded[...])
  }
}
