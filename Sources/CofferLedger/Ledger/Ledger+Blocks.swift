import CofferBlocks
import CofferCrypto
import CofferSystem

/// What the records keep in data blocks, from their histories and the trash too. It takes no folder's key.
extension Ledger {
  package typealias OwnedStream = (owner: Identifier, stream: StoredStream)

  var tenancies: BlockIndex.Tenancies {
    get throws { try blockIndex.tenancies(of: entries) }
  }

  package func dataBlocks() throws -> Set<BlockName> { Set(try tenancies.keys) }

  /// Every stream. It decodes each record that has one.
  package func streams() throws -> [OwnedStream] {
    try entries.values.filter(\.hasStreams).flatMap { entry in
      try entry.record.streams.map { (entry.id, $0) }
    }
  }

  /// The streams that lie in any of some blocks.
  package func streams(in names: Set<BlockName>) throws -> [OwnedStream] {
    try tenants(of: names).flatMap { entry in
      try entry.record.streams.filter { $0.blocks.contains(where: names.contains) }
        .map { (entry.id, $0) }
    }
  }

  /// The blocks that hold files of this device's own trash.
  package func keptBlocks() throws -> Set<BlockName> {
    let kept = memos.values.compactMap(\.copy?.entry).filter(\.hasStreams)
    return Set(try kept.flatMap { try $0.record.streams.flatMap(\.blocks) })
  }

  func tenants(of names: Set<BlockName>) throws -> [Entry] {
    let tenancies = try tenancies
    return Set(names.flatMap { tenancies[$0]?.owners ?? [] }).sorted().compactMap { entries[$0] }
  }
}
