import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Finds the files that have the same bytes. Only those of one size are read. Its user holds the blocks lock.
struct IdenticalCopies {
  private let vault: Vault

  init(in vault: Vault) { self.vault = vault }

  /// Each group keeps the order of `copies`. A damaged file is in none.
  ///
  /// All but the first of each may be trashed unseen. So a copy is left out that would take an earlier content with
  /// it, or be missed by a file of its stack which the first one's stack lacks.
  func groups(among copies: [Copy]) throws -> [[Copy]] {
    let same = try sameBytes(among: copies)
    let places = Dictionary(
      uniqueKeysWithValues: same.enumerated().flatMap { place, group in
        group.map { ($0.entry.id, place) }
      })
    return try same.map { group in
      let covered = Set(group[0].companions.compactMap { places[$0] })
      let spare = try group.dropFirst().filter { copy in
        try !copy.hasEarlierContent
          && copy.companions.allSatisfy { places[$0].map(covered.contains) ?? false }
      }
      return [group[0]] + spare
    }.filter { $0.count > 1 }
  }

  private func sameBytes(among copies: [Copy]) throws -> [[Copy]] {
    let suspects = try copies.sharing { [$0.facts.width, $0.facts.height, $0.facts.milliseconds] }
      .joined().map { copy in
        (copy: copy, file: try vault.storage.open(copy.entry).file(attachment: nil, at: copy.path))
      }.sharing(\.file.stream.size).joined()
    let digests = try digests(of: suspects.map(\.file))
    return suspects.filter { digests[$0.file.stream.id] != nil }
      .sharing { digests[$0.file.stream.id] }.flatMap { same in
        same.map(\.copy).sharing { Guard($0.protection) }
      }
  }

  private func digests(of files: [StoredFile]) throws -> [Identifier: [UInt8]] {
    var known = try vault.catalog.read { $0.consult(KnownDigests.self) { $0.byStream } }
    let unread = files.filter { known[$0.stream.id] == nil }
    let meter = Meter(vault.monitor, total: unread.reduce(0) { $0 + $1.stream.size })
    let reader = vault.catalog.reader()
    for file in unread {
      do {
        known[file.stream.id] = try reading("A file") {
          try reader.digest(of: [0..<file.stream.size], in: file, meter: meter)
        }
      } catch let error as CofferError where error.kind == .damaged { continue }
    }
    try vault.catalog.read { $0.consult(KnownDigests.self) { $0.byStream = known } }
    return known
  }
}

/// What tells apart the protections of files outside locked folders.
private struct Guard: Hashable {
  let side: Side
  let fade: Fade?

  init(_ protection: Protection) { (side, fade) = (protection.side, protection.fade) }
}

/// The list is asked for again after each choice, so the SHA-256 of what has been read stays in memory.
private struct KnownDigests: Index {
  var byStream: [Identifier: [UInt8]] = [:]

  /// A stream never changes.
  func update(_ entry: Entry) {}
}

extension Sequence {
  /// The groups of two or more that have one key, in the order of their first members.
  fileprivate func sharing<Key: Hashable>(_ key: (Element) -> Key) -> [[Element]] {
    var (places, groups) = ([Key: Int](), [[Element]]())
    for element in self {
      let place = places[key(element)] ?? groups.count
      if place == groups.count { groups.append([]) }
      places[key(element)] = place
      groups[place].append(element)
    }
    return groups.filter { $0.count > 1 }
  }
}
