import CofferCrypto
import CofferLedger

/// The keys of locked folders, and how each new password has put one in place of another.
extension Snapshot {
  /// The wraps that open some keys: their own, and for a key that none of those gives, the wraps of
  /// the keys that have replaced it.
  package func wraps(of keys: [Identifier]) throws -> [FolderWrap] {
    var wraps = try keys.withoutRepeats.flatMap(ownWraps)
    for key in keys where !wraps.contains(where: { $0.keys.contains(key) }) {
      wraps += try successors(of: key).flatMap(ownWraps)
    }
    return wraps
  }

  func ownWraps(of key: Identifier) throws -> [FolderWrap] { try record(of: key)?.wraps ?? [] }

  /// Whether a password that gives a key has been given on this device.
  func isKnown(_ key: Identifier) throws -> Bool {
    try ([key] + successors(of: key)).flatMap(ownWraps).contains { shared.memos[$0.id] != nil }
  }

  /// It is the same for all keys that have come of one protection.
  package func firstKey(of key: Identifier) -> Identifier {
    (try? record(of: key)?.identifier(Field.firstKey)) ?? key
  }

  /// Those that have come of the same protections as `keys`.
  package func keysAtHand(kinTo keys: [Identifier]) -> [Identifier] {
    let firsts = keys.map(firstKey)
    return folderKeys.keys.filter { firsts.contains(firstKey(of: $0)) }
  }

  /// The key under which to seal what belongs under `key`: the latest of its successors at hand.
  func newestKey(for key: Identifier) -> Identifier {
    let atHand = successors(of: key).filter { folderKeys[$0] != nil }
    return atHand.first { !successors(of: $0).contains(where: atHand.contains) } ?? key
  }

  /// A key that another device has replaced must seal nothing more, so its folder is locked again.
  mutating func dropReplacedKeys() throws {
    let living = try folderKeys.keys.filter {
      try successors(of: $0).isEmpty || !ownWraps(of: $0).isEmpty
    }
    folderKeys = folderKeys.filter {
      ([$0.key] + successors(of: $0.key)).contains(where: living.contains)
    }
  }

  /// At any remove, the nearest first.
  private func successors(of key: Identifier) -> [Identifier] {
    var (line, index) = ([key], 0)
    while index < line.count {
      let heads = (try? record(of: line[index]))?.heads(of: Field.successor) ?? []
      line = (line + heads.compactMap { try? Identifier(decoding: $0.value.data) }).withoutRepeats
      index += 1
    }
    return Array(line.dropFirst())
  }

  private func record(of key: Identifier) throws -> Record? {
    try shared.entries[key].flatMap { $0.type == .folderKey ? try $0.record : nil }
  }
}
