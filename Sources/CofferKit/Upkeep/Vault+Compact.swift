import CofferBlocks
import CofferCrypto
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
      let before = try heap.names().count
      var damaged: Set<BlockName> = []
      let sides = try read { $0.ledgers.map(\.side) }
      // Sweeping needs no commit, so it comes first: it may make the room for the rest.
      for side in sides { try sweep(heap.names(), of: side) }
      let capacity = heap.geometry.capacity
      for side in sides {
        if try dropCopies(of: side) { try sweep(heap.names(), of: side) }
        let sparse = try residents(of: side).filter { $0.value.size < capacity * 3 / 4 }
        let needed = (sparse.values.reduce(0) { $0 + $1.size } + capacity - 1) / capacity
        if needed < sparse.count { damaged.formUnion(try repack(sparse, of: side)) }
        try write(side) { ledger in
          let size = ledger.segments.reduce(0) { $0 + $1.segment.stream.size }
          guard size / capacity + 2 < ledger.segments.count * 3 / 4 else { return }
          (ledger.needsRewrite, ledger.isChanged) = (true, true)
        }
      }
      guard damaged.isEmpty else {
        throw CofferError(
          .damaged,
          "Some damaged blocks were left as they are; the rest is compacted. \(CofferError.verifyAdvice)"
        )
      }
      return max(0, try before - heap.names().count) * heap.geometry.blockSize
    }
  }

  /// A ``write(_:)`` that changes where things lie in one ledger, and needs no folder's key.
  func write(_ side: Side, _ body: (inout Ledger) throws -> Void) throws {
    try write { catalog in
      try catalog.change(side, body)
      if catalog.isChanged { try catalog.show(at: now) }
    }
  }

  /// Where a merge has left a stream in several places, keeps one that has been read from the disk.
  /// Returns whether there were any.
  private func dropCopies(of side: Side) throws -> Bool {
    let doubled = try read { try $0.ledger(side)?.streams().filter(\.stream.hasCopies) ?? [] }
    guard !doubled.isEmpty else { return false }
    let (reader, keys) = (BlockReader(heap, fromDisk: true), blockKeys)
    let sound = try Set(doubled.flatMap(\.stream.blocks)).filter { name in
      try monitor.cancellation.check()
      do {
        return try keys.recognize(name, as: [.data]).map(reader.check) != nil
      } catch is BlockDamage {
        return false
      }
    }
    try write(side) { ledger in
      for owner in Set(doubled.map(\.owner)) {
        try ledger.relocate(owner) { $0.cover { sound.contains($0.block) } ?? $0.extents }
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
    try read { catalog in
      var all: [BlockName: [Resident]] = [:]
      for (owner, stream) in try catalog.ledger(side)?.streams() ?? [] {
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
    var waiting = blocks.keys.sorted()[...]
    while !waiting.isEmpty {
      var round: [BlockName] = []
      var size = 0
      while size < 64 * heap.geometry.capacity, let name = waiting.popFirst() {
        round.append(name)
        size += blocks[name]?.size ?? 0
      }
      let residents = round.flatMap {
        (blocks[$0] ?? []).sorted { $0.extent.offset < $1.extent.offset }
      }
      let moved = try move(residents, of: side, meter: meter)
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
      try write(side) { ledger in
        for owner in Set(moved.keys.map(\.owner)) {
          try ledger.relocate(owner) { stream in
            stream.extents.flatMap {
              moved[Resident(owner: owner, stream: stream.id, extent: $0)] ?? [$0]
            }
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
    try write { catalog in
      try catalog.requireComplete(to: "remove any block")
      // Until a commit is known to be durable, the state before it must stay whole.
      if catalog.isUnsettled { try commit(&catalog) }
      guard !catalog.isUnsettled else {
        throw CofferError(
          .failed, "Old blocks cannot be removed from the store. Check its disk and permissions.")
      }
      guard let ledger = catalog.ledger(side) else { return }
      let streams = try ledger.streams().map(\.stream) + ledger.segments.map(\.segment.stream)
      let inUse = Set(streams.flatMap(\.blocks))
      let dead = names.filter {
        !inUse.contains($0) && ledger.storage.keys.recognize($0, as: [.data, .segment]) != nil
      }
      try heap.sweepDrafts()
      try heap.remove(dead, durably: true)
    }
  }
}

extension [Vault.Resident] {
  var size: Int { reduce(0) { $0 + $1.extent.length } }
}
