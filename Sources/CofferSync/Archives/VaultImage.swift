import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferModel

/// One state of a vault, as an archive takes it. Any thread may read it.
struct VaultImage: Sendable {
  let inventory: Inventory
  let heap: Heap
  let recognize: @Sendable (BlockName) -> Block?

  /// A block's file. A damaged one is given as it is, for its sound pages, and a lost one as zeros.
  func bytes(of name: BlockName) throws -> (bytes: [UInt8], isSound: Bool) {
    do {
      let bytes = try heap.bytes(of: name)
      return (bytes, recognize(name).map { heap.geometry.isSound(bytes, as: $0) } ?? true)
    } catch is BlockDamage {
      return ([UInt8](repeating: 0, count: heap.geometry.blockSize), false)
    }
  }
}

extension VaultImage {
  /// Lends `body` the vault as it stands. Other work on the vault goes on meanwhile.
  ///
  /// - Parameters:
  ///   - withKeys: Whether the image opens by itself, with no password and no Secret Key.
  ///   - withDeviceOnly: Whether device-only items are in it. Fading ones never are.
  ///   - opener: The keys of the slot that is in use, which can check it.
  static func lend<Result>(
    of vault: LocalVault, withKeys: Bool, withDeviceOnly: Bool, opener: SlotKeys,
    _ body: (VaultImage) throws -> Result
  ) throws -> Result {
    let (catalog, keyed) = (vault.catalog, vault.keyed)
    return try catalog.holdingBlocks {
      let ledger = try catalog.pinnedLedger(to: "make an archive")
      // Their content may share blocks with that of fading items, so it is packed anew.
      let packer = StreamPacker(catalog.heap, keys: catalog.storage.keys, kind: .data)
      defer { packer.discard() }
      let local = try catalog.packed(
        localRecords(of: catalog, wanted: withDeviceOnly), with: packer)

      let slots = ledger.slots.filter { $0.purpose == .password || $0.purpose == .recovery }
      let copies = catalog.storage.keys.mintPair(.root)
      let message = try ledger.exportedRoot(as: copies, slots: slots).message(for: catalog.heap)
      var made = copies.map { ($0.name, catalog.heap.geometry.seal(message: message, as: $0)) }
      made += catalog.storage.signs.own.map { ($0, Filler.bytes(for: catalog.heap.geometry)) }

      // One copy of all that has two goes first and the other last, as damage comes in runs.
      let pairs =
        slots.map(\.copies) + [copies.map(\.name)]
        + ledger.segments.flatMap { segment in
          Dictionary(grouping: segment.stream.extents, by: \.start).values.map { $0.map(\.block) }
        }
      let data = try ledger.dataBlocks().union(local.flatMap(\.streams).flatMap(\.blocks))
      let order =
        pairs.flatMap { $0.prefix(1) } + catalog.storage.signs.own + data.sorted()
        + pairs.flatMap { $0.dropFirst() }
      let inventory = Inventory(
        header: keyed.header, blocks: order.withoutRepeats, vault: catalog.storage.keyring.vault,
        deviceOnly: local.isEmpty ? nil : try Inventory.seal(local, in: catalog.storage.keyring),
        keys: withKeys ? (keyed.secret, catalog.storage.keyring) : nil)
      let keys = catalog.storage.keys
      return try body(
        VaultImage(
          inventory: inventory,
          heap: ledger.storage.heap.overlaid(with: Dictionary(uniqueKeysWithValues: made))
        ) { keys.recognize($0, as: [.data, .segment]) ?? opener.recognize($0) })
    }
  }

  /// The device-only records if they are wanted. It says what is left out.
  private static func localRecords(of catalog: Catalog, wanted: Bool) throws -> [Record] {
    try catalog.read { snapshot in
      let local = snapshot.ledger(.local)
      if wanted, let absence = snapshot.absence, local == nil { throw absence }
      if wanted { try snapshot.requireComplete(to: "make an archive") }
      let records = try local?.entries.values.filter(\.isPlaced).map { try $0.record } ?? []
      func isFading(_ record: Record) -> Bool { record.envelopes.contains { $0.seal.fade != nil } }
      let shown = records.filter { snapshot.tree.entries[$0.id] != nil }
      if shown.contains(where: isFading) {
        catalog.monitor.tell("Fading items are left out, as they are of every archive.")
      }
      if !wanted, !shown.allSatisfy(isFading) {
        catalog.monitor.tell(Message("Device-only items are left out.", remedy: .includeDeviceOnly))
      }
      return wanted ? records.filter { !isFading($0) } : []
    }
  }
}

extension Catalog {
  /// The records with their streams in new blocks, which are durable on return. A stream that
  /// cannot be read keeps its place, and so is named as damaged wherever the record goes.
  ///
  /// - Parameter isDue: Which streams to copy.
  package func packed(
    _ records: [Record], with packer: StreamPacker,
    where isDue: (StoredStream) -> Bool = { _ in true }
  ) throws -> [Record] {
    let reader = ExtentReader(heap, keys: blockKeys)
    let copies = try records.map { record in
      var copy = record
      try copy.replaceStreams { stream in
        guard isDue(stream) else { return stream }
        try monitor.cancellation.check()
        do { return try packer.copy(stream, from: reader) } catch is BlockDamage {
          monitor.tell(Message("A device-only file is damaged.", remedy: .verify))
          return stream
        }
      }
      return copy
    }
    try packer.finish()
    return copies
  }
}
