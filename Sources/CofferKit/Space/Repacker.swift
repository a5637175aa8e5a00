import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger

/// Moves what lies in data blocks into new ones. Its user holds the blocks lock exclusively.
struct Repacker {
  /// One extent of one stream of one record.
  struct Resident: Hashable {
    let owner: Identifier
    let stream: Identifier
    let extent: Extent
  }

  let vault: Vault

  /// What lies in each data block that a ledger names.
  func residents(of side: Side) throws -> [BlockName: [Resident]] {
    try vault.catalog.read { Self.residents(among: try $0.ledger(side)?.streams() ?? []) }
  }

  static func residents(among streams: [(owner: Identifier, stream: StoredStream)]) -> [BlockName:
    [Resident]]
  {
    var all: [BlockName: [Resident]] = [:]
    for (owner, stream) in streams {
      for extent in stream.extents {
        all[extent.block, default: []].append(
          Resident(owner: owner, stream: stream.id, extent: extent))
      }
    }
    return all
  }

  /// Where a merge has left streams in several places, keeps one that has been read from the disk.
  ///
  /// - Parameter onlyIfAllSound: Whether to leave a stream of which some place is damaged, or has yet to arrive.
  func dropCopies(
    of doubled: [(owner: Identifier, stream: StoredStream)], on side: Side, onlyIfAllSound: Bool
  ) throws {
    guard !doubled.isEmpty else { return }
    let (reader, keys) = (BlockReader(vault.heap, fromDisk: true), vault.catalog.blockKeys)
    let names = Set(doubled.flatMap(\.stream.blocks))
    let forged = try vault.catalog.read(\.shared).forgedBlocks(among: names, vault.monitor)
    let sound = try names.subtracting(forged).filter { name in
      try vault.monitor.cancellation.check()
      do {
        return try keys.recognize(name, as: [.data]).map(reader.check) != nil
      } catch is BlockDamage {
        return false
      }
    }
    try vault.catalog.write {
      try $0.relocate(Set(doubled.map(\.owner)), on: side) { _, stream in
        guard !onlyIfAllSound || stream.blocks.allSatisfy(sound.contains) else {
          return stream.extents
        }
        return stream.cover { sound.contains($0.block) } ?? stream.extents
      }
    }
  }

  /// Moves what lies in some blocks into new ones, and removes those that it empties. It goes in
  /// rounds, so it needs little room.
  ///
  /// - Returns: The blocks that stay because something in them cannot be read.
  func repack(_ all: [BlockName: [Resident]], of side: Side) throws -> Set<BlockName> {
    // A copy of a forged block would pass for the real thing.
    var damaged = try vault.catalog.read(\.shared).forgedBlocks(among: Set(all.keys), vault.monitor)
    let blocks = all.filter { !damaged.contains($0.key) }
    let meter = Meter(vault.monitor, total: blocks.values.reduce(0) { $0 + $1.size })
    // The emptiest come first, since they free the most.
    var waiting = blocks.keys.sorted { (blocks[$0]?.size ?? 0, $0) < (blocks[$1]?.size ?? 0, $1) }[
      ...]
    var limit = 64
    while !waiting.isEmpty {
      var size = 0
      let round = Array(
        waiting.prefix { name in
          defer { size += blocks[name]?.size ?? 0 }
          return size < limit * vault.heap.geometry.capacity
        })
      let residents = round.flatMap {
        (blocks[$0] ?? []).sorted { $0.extent.offset < $1.extent.offset }
      }
      // On a full disk the reserve has room for a small round, and for its commit.
      if limit == 2 { _ = try vault.catalog.reserve.release() }
      let moved: [Resident: [Extent]]
      do { moved = try move(residents, of: side, meter: meter) } catch
        where CofferError(error).isOutOfSpace && limit > 2
      {
        limit = 2
        continue
      }
      waiting = waiting.dropFirst(round.count)
      damaged.formUnion(residents.filter { moved[$0] == nil }.map(\.extent.block))
      try vault.catalog.sweep(round + Set(moved.values.joined().map(\.block)), of: side)
    }
    return damaged
  }

  /// Copies extents, reads the copies back from the disk, and only then commits their new places.
  private func move(_ residents: [Resident], of side: Side, meter: Meter) throws -> [Resident:
    [Extent]]
  {
    guard let storage = try vault.catalog.read({ $0.ledger(side)?.storage }) else {
      throw CofferError.changedMeanwhile
    }
    let packer = StreamPacker(vault.heap, keys: storage.keys, kind: .data)
    let old = ExtentReader(vault.heap, keys: storage.keys)
    let new = ExtentReader(vault.heap, keys: storage.keys, fromDisk: true)
    var moved: [Resident: [Extent]] = [:]
    do {
      for resident in residents {
        try meter.advance(by: resident.extent.length)
        do {
          let bytes = try old.bytes(of: [resident.extent])
          moved[resident] = try packer.pack(sealed: bytes[...], at: resident.extent.start)
        } catch is BlockDamage {}
      }
      try packer.finish()
      for resident in residents {
        guard let copy = moved[resident] else { continue }
        guard try new.bytes(of: copy)[...].compare(old.bytes(of: [resident.extent])[...]) == 0
        else {
          throw Unauthentic()
        }
      }
      try vault.catalog.write {
        try Self.note(moved, of: residents, on: side, in: &$0)
        try $0.relocate(Set(moved.keys.map(\.owner)), on: side) { owner, stream in
          stream.extents.flatMap {
            moved[Resident(owner: owner, stream: stream.id, extent: $0)] ?? [$0]
          }
        }
      }
    } catch  where !CofferError(error).mayBeSaved {
      packer.discard()
      throw error
    }
    return moved
  }

  private static func note(
    _ moved: [Resident: [Extent]], of residents: [Resident], on side: Side,
    in transaction: inout Transaction
  ) throws {
    let uses = try transaction.snapshot.ledger(side)?.looseBlocks.uses ?? [:]
    let sizes = Dictionary(grouping: moved.keys, by: \.extent.block).mapValues(\.size)
    try transaction.noteVacated(sizes.filter { uses[$0] == .whole($1) }.keys.sorted(), on: side)
    try transaction.note(
      Dictionary(residents.map { ($0.extent.block, nil) }) { $1 }, on: side)
    try transaction.note(written: moved.values.flatMap(\.self), on: side)
  }
}

extension [Repacker.Resident] {
  var size: Int { reduce(0) { $0 + $1.extent.length } }
}
