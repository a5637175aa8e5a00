import CofferBlocks
import CofferCrypto
import CofferSystem

/// A commit that failed and could not be taken back. All that it names must stay.
struct UnsettledCommit: Error, CustomStringConvertible {
  let cause: any Error

  var description: String { "\(cause) The change may have been saved; nothing else is affected." }
}

extension Ledger {
  /// Makes this ledger the one in force: new segments if any are due, then a new root, and only
  /// then is anything removed. The caller holds the catalog lock exclusively, has made all new data
  /// blocks durable, and must not use the ledger again if this throws.
  ///
  /// - Returns: The error, if the commit is durable but what it retires could not be removed.
  mutating func commit() throws -> (any Error)? {
    try settleRemovedSlots()
    let packer = StreamPacker(storage.heap, keys: storage.keys, kind: .segment)
    let copies = storage.keys.mintPair(.root)
    retired += roots
    roots = copies.map(\.name)
    generation += 1
    do {
      // A remote's root has the same records, and lists of its own.
      let limit = storage.heap.messageLimit / 8 * (remotes.isEmpty ? 8 : 7)
      var message = isFoldDue ? nil : root.encoded
      if message?.count ?? .max > limit {
        try fold(with: packer)
        message = root.encoded
      }
      guard let message, message.count <= storage.heap.messageLimit else {
        throw CofferError.catalogFull
      }
      try write(message, as: copies, in: storage.heap)
    } catch  where !(error is UnsettledCommit) {
      packer.discard()
      throw error
    }
    retiredOnDisk = retired
    defer { (purged, isChanged) = ([], false) }
    do { try removeRetired() } catch { return error }
    return nil
  }

  /// The next root forgets the slots that are gone, so their removal must be durable first. One
  /// that came back after a power cut would pass for a slot from a backup, and open the vault.
  private func settleRemovedSlots() throws {
    let gone = try retiredOnDisk.filter {
      try storage.keys.recognize($0, as: [.root, .segment]) == nil && !storage.heap.contains($0)
    }
    try storage.heap.remove(gone, durably: true)
  }

  var root: Root {
    Root(
      copies: roots, generation: generation, retired: retired, slots: slots, devices: devices,
      remotes: remotes, segments: segments.map(\.segment) + lostSegments,
      records: recent.sorted().compactMap { entries[$0]?.bytes })
  }

  private var isFoldDue: Bool {
    let erased = purged.intersection(recent)
    return needsRewrite
      || !erased.isEmpty && segments.contains { $0.members.contains(where: erased.contains) }
  }

  private func write(_ message: [UInt8], as copies: [Block], in heap: Heap) throws {
    do {
      try heap.write(message, as: copies)
    } catch let cause {
      do { try heap.remove(roots, durably: true) } catch { throw UnsettledCommit(cause: cause) }
      throw cause
    }
  }

  /// Moves the recent records into segments, writing only those segments that they touch and any
  /// that has room to spare.
  private mutating func fold(with packer: StreamPacker) throws {
    let capacity = storage.heap.geometry.capacity
    var moving = needsRewrite ? Set(entries.keys) : recent
    var kept: [(segment: Segment, members: [Identifier])] = []
    for (segment, members) in segments {
      if needsRewrite || segment.stream.size < capacity / 2
        || members.contains(where: recent.contains)
      {
        moving.formUnion(members)
        retired += Set(segment.stream.blocks).sorted()
      } else {
        kept.append((segment, members))
      }
    }
    var group: [Entry] = []
    var size = 0
    func endGroup() throws {
      guard !group.isEmpty else { return }
      kept.append((try Segment(group, keyring: storage.keyring, packer: packer), group.map(\.id)))
      (group, size) = ([], 0)
    }
    for entry in moving.compactMap({ entries[$0] }) {
      // Eight bytes allow for the entry's length, and eight for the count before all of them.
      if StoredStream.sealedSize(of: size + entry.bytes.count + 16) > capacity { try endGroup() }
      group.append(entry)
      size += entry.bytes.count + 8
    }
    try endGroup()
    try packer.finish()
    (segments, recent, needsRewrite) = (kept, [], false)
  }

  private mutating func removeRetired() throws {
    func isRoot(_ name: BlockName) -> Bool { storage.keys.recognize(name, as: [.root]) != nil }
    listing = []
    retired = try retired.filter(storage.heap.contains)
    // A root that cannot be read now may need the segments and slots that an older one retires.
    // And whatever a root says, no slot goes unless another is there to open the vault.
    let maySweep = try lostRoots.isEmpty && (slots.isEmpty || hasPasswordSlot())
    let others = maySweep ? retired.filter { !isRoot($0) } : []
    let going = others + retired.filter(isRoot)
    // An old root that comes back after a power cut does no harm, unless it holds what must go.
    try storage.heap.remove(going, durably: !purged.isEmpty || !others.isEmpty)
    retired.removeAll(where: Set(going).contains)
    damage = damage.filter { !going.contains($0.name) }
    listing = (roots + lostRoots).sorted()
  }

  func hasPasswordSlot() throws -> Bool {
    try slots.filter { $0.purpose == .password }.flatMap(\.copies).contains(
      where: storage.heap.contains)
  }
}
