import CofferBlocks
import CofferCrypto
import CofferSystem

/// Which records have streams in a block, without a look at all the others.
extension Ledger {
  /// The streams that lie in any of some blocks. The first call reads every record that has a file.
  package mutating func streams(in names: Set<BlockName>) throws -> [(
    owner: Identifier, stream: StoredStream
  )] {
    if tenants == nil {
      var all: [BlockName: [Identifier]] = [:]
      for (owner, stream) in try streams() {
        for name in stream.blocks where all[name]?.last != owner {
          all[name, default: []].append(owner)
        }
      }
      tenants = all
    }
    let owners = Set(names.flatMap { tenants?[$0] ?? [] })
    let found = try owners.sorted().flatMap { owner in
      try (entries[owner]?.record.streams ?? []).filter {
        $0.blocks.contains(where: names.contains)
      }
      .map { (owner, $0) }
    }
    for name in names.subtracting(found.flatMap(\.1.blocks)) { tenants?[name] = nil }
    return found
  }

  mutating func noteTenant(_ entry: Entry) throws {
    guard tenants != nil, entry.hasStreams else { return }
    for name in try entry.record.streams.flatMap(\.blocks)
    where tenants?[name]?.contains(entry.id) != true {
      tenants?[name, default: []].append(entry.id)
    }
  }
}
