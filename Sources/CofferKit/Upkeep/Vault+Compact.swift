import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

extension Vault {
  /// Gives back the space of purged files and of interrupted work, and repacks blocks that are
  /// over a quarter empty. It removes only blocks that this vault's keys recognise.
  ///
  /// Reading and storing files waits while it runs.
  ///
  /// - Returns: How many bytes smaller the store is.
  @discardableResult
  public func compact() throws -> Int {
    try holdingBlocks(exclusively: true) {
      let before = try countBlocks()
      var damaged: Set<BlockName> = []
      let sides = try read { $0.ledgers.map(\.side) }
      // Sweeping needs no commit, so it comes first: it may make the room for the rest.
      for side in sides { try sweep(heap.names(), of: side) }
      let capacity = heap.geometry.capacity
      for side in sides {
        if try dropCopies(of: side) { try sweep(heap.names(), of: side) }
        // What this device's own trash holds stays where it is, and so would its block.
        let kept = try read { try $0.ledger(side)?.keptBlocks() ?? [] }
        // One that has yet to arrive takes no room.
        let sparse = try residents(of: side).filter {
          try $0.value.size < capacity * 3 / 4 && !kept.contains($0.key) && heap.contains($0.key)
        }
        let needed = (sparse.values.reduce(0) { $0 + $1.size } + capacity - 1) / capacity
        if needed < sparse.count { damaged.formUnion(try repack(sparse, of: side)) }
        try write { transaction in
          let segments = transaction.snapshot.ledger(side)?.segments ?? []
          let size = segments.reduce(0) { $0 + $1.stream.size }
          if size / capacity + 2 < segments.count * 3 / 4 {
            try transaction.renew(side, segments: true)
          }
        }
      }
      try heap.writing(monitor) { _ in try catalog.reserve.fill() }
      guard damaged.isEmpty else {
        throw CofferError(
          .damaged,
          "Some damaged blocks were left as they are; the rest is compacted. \(CofferError.verifyAdvice)"
        )
      }
      return max(0, try before - countBlocks()) * heap.geometry.blockSize
    }
  }

  /// Without the reserve, which comes and goes.
  private func countBlocks() throws -> Int {
    try heap.names().count { !catalog.reserve.names.contains($0) }
  }

  /// Where a merge has left a stream in several places, keeps one that has been read from the disk.
  /// Returns whether there were any.
  private func dropCopies(of side: Side) throws -> Bool {
    let doubled = try read { try $0.ledger(side)?.streams().filter(\.stream.hasCopies) ?? [] }
    guard !doubled.isEmpty else { return false }
    let (reader, keys) = (BlockReader(heap, fromDisk: true), catalog.blockKeys)
    let sound = try Set(doubled.flatMap(\.stream.blocks)).filter { name in
      try monitor.cancellation.check()
      do {
        return try keys.recognize(name, as: [.data]).map(reader.check) != nil
      } catch is BlockDamage {
        return false
      }
    }
    try write {
      try $0.relocate(Set(doubled.map(\.owner)), on: side) { _, stream in
        stream.cover { sound.contains($0.block) } ?? stream.extents
      }
    }
    return true
  }

  /// One extent of one stream of one record.
  struct Resident: Hashable {
    let owner: Identifier
    let stream: Identifier
    let extent: Extent
  }

  /// What lies in each data block that a ledger names.
  func residents(of side: Side) throws -> [BlockName: [Resident]] {
    try read { snapshot in
      var all: [BlockName: [Resident]] = [:]
      for (owner, stream) in try snapshot.ledger(side)?.streams() ?? [] {
        for extent in stream.extents {
          all[extent.block, default: []].append(
            Resident(owner: owner, stream: stream.id, extent: extent))
        }
      }
      return all
    }
  }

  /// Moves what lies in some blocks into new ones, and removes those that it empties. It goes in
  /// rounds, so it needs little room. The caller holds the blocks lock exclusively.
  ///
  /// - Returns: The blocks that stay because something in them cannot be read.
  func repack(_ blocks: [BlockName: [Resident]], of side: Side) throws -> Set<BlockName> {
    let meter = Meter(monitor, total: blocks.values.reduce(0) { $0 + $1.size })
    var damaged: Set<BlockName> = []
    // The emptiest come first, since they free the most.
    var waiting = blocks.keys.sorted { (blocks[$0]?.size ?? 0, $0) < (blocks[$1]?.size ?? 0, $1) }[
      ...]
    var limit = 64
    while !waiting.isEmpty {
      var size = 0
      let round = Array(
        waiting.prefix { name in
          defer { size += blocks[name]?.size ?? 0 }
          return size < limit * heap.geometry.capacity
        })
      let residents = round.flatMap {
        (blocks[$0] ?? []).sorted { $0.extent.offset < $1.extent.offset }
      }
      // On a full disk the reserve has room for a small round, and for its commit.
      if limit == 2 { _ = try catalog.reserve.release() }
      let moved: [Resident: [Extent]]
      do { moved = try move(residents, of: side, meter: meter) } catch
        where CofferError(error).isOutOfSpace && limit > 2
      {
        limit = 2
        continue
      }
      waiting = waiting.dropFirst(round.count)
      damaged.formUnion(residents.filter { moved[$0] == nil }.map(\.extent.block))
      try sweep(round + Set(moved.values.joined().map(\.block)), of: side)
    }
    return damaged
  }

  /// Copies extents, reads the copies back from the disk, and only then commits their new places.
  private func move(_ residents: [Resident], of side: Side, meter: Meter) throws -> [Resident:
    [Extent]]
  {
    guard let storage = try read({ $0.ledger(side)?.storage }) else {
      throw CofferError.changedMeanwhile
    }
    let packer = StreamPacker(heap, keys: storage.keys, kind: .data)
    let old = ExtentReader(heap, keys: storage.keys)
    let new = ExtentReader(heap, keys: storage.keys, fromDisk: true)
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
      try write {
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

  /// Removes those of `names` that are a ledger's and that nothing in it refers to. The caller
  /// holds the blocks lock exclusively, so none belongs to work under way.
  func sweep(_ names: [BlockName], of side: Side) throws {
    try write { try $0.sweep(names, of: side) }
  }
}

extension [Vault.Resident] {
  var size: Int { reduce(0) { $0 + $1.extent.length } }
}
