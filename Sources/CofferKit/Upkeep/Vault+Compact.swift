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
      // Sweeping needs no commit, so it comes first: it may make the room for the rest.
      try sweep(heap.names())
      let capacity = heap.geometry.capacity
      let sparse = try residents().filter { $0.value.size < capacity * 3 / 4 }
      let needed = (sparse.values.reduce(0) { $0 + $1.size } + capacity - 1) / capacity
      let damaged = needed < sparse.count ? try repack(sparse) : []
      try write { catalog in
        let size = catalog.segments.reduce(0) { $0 + $1.segment.stream.size }
        guard size / capacity + 2 < catalog.segments.count * 3 / 4 else { return }
        (catalog.needsRewrite, catalog.isChanged) = (true, true)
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

  /// One extent of one stream of one record.
  struct Resident: Hashable {
    let owner: Identifier
    let stream: Identifier
    let extent: Extent
  }

  /// What lies in each data block that the catalog names.
  func residents() throws -> [BlockName: [Resident]] {
    try read { catalog in
      var all: [BlockName: [Resident]] = [:]
      for (owner, stream) in try catalog.streams() {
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
  func repack(_ blocks: [BlockName: [Resident]]) throws -> Set<BlockName> {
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
      let moved = try move(residents, meter: meter)
      damaged.formUnion(residents.filter { moved[$0] == nil }.map(\.extent.block))
      try sweep(round + Set(moved.values.joined().map(\.block)))
    }
    return damaged
  }

  /// Copies extents, reads the copies back from the disk, and only then commits their new places.
  private func move(_ residents: [Resident], meter: Meter) throws -> [Resident: [Extent]] {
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
      try write { catalog in
        for owner in Set(moved.keys.map(\.owner)) {
          try catalog.relocate(owner) { stream in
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

  /// Removes those of `names` that are this vault's and that nothing in it refers to. The caller
  /// holds the blocks lock exclusively, so none belongs to work under way.
  private func sweep(_ names: [BlockName]) throws {
    try write { catalog in
      try catalog.requireComplete(to: "remove any block")
      // Until a commit is known to be durable, the state before it must stay whole.
      if catalog.isUnsettled { try commit(&catalog) }
      guard !catalog.isUnsettled else {
        throw CofferError(
          .failed, "Old blocks cannot be removed from the store. Check its disk and permissions.")
      }
      let streams = try catalog.streams().map(\.stream) + catalog.segments.map(\.segment.stream)
      let inUse = Set(streams.flatMap(\.blocks))
      let dead = names.filter {
        !inUse.contains($0) && storage.keys.recognize($0, as: [.data, .segment]) != nil
      }
      try heap.sweepDrafts()
      try heap.remove(dead, durably: true)
    }
  }
}

extension [Vault.Resident] {
  var size: Int { reduce(0) { $0 + $1.extent.length } }
}

extension Catalog {
  /// Gives each stream of a record the extents that `place` returns. This is not an edit.
  mutating func relocate(_ owner: Identifier, _ place: (StoredStream) throws -> [Extent]) throws {
    guard let old = try tree.entries[owner]?.record else { return }
    var record = old
    for index in record.streams.indices {
      record.streams[index].relocate(to: try place(record.streams[index]))
    }
    if record != old { save(record) }
  }
}
