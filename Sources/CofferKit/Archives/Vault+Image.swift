import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// One state of a vault, as an archive takes it. Any thread may read it.
package struct VaultImage: Sendable {
  package let inventory: Inventory
  let heap: Heap
  let recognize: @Sendable (BlockName) -> Block?

  /// A block's file. A damaged one is given as it is, for its sound pages, and a lost one as zeros.
  package func bytes(of name: BlockName) throws -> (bytes: [UInt8], isSound: Bool) {
    do {
      let bytes = try heap.bytes(of: name)
      return (bytes, recognize(name).map { heap.geometry.isSound(bytes, as: $0) } ?? true)
    } catch is BlockDamage {
      return ([UInt8](repeating: 0, count: heap.geometry.blockSize), false)
    }
  }
}

extension Vault {
  /// Lends `body` the vault as it stands. Other work on the vault goes on meanwhile.
  ///
  /// - Parameters:
  ///   - withKeys: Whether the image opens by itself, with no password and no Secret Key.
  ///   - withDeviceOnly: Whether device-only items are in it. Fading ones never are.
  package func withImage<Result>(
    withKeys: Bool, withDeviceOnly: Bool, _ body: (VaultImage) throws -> Result
  ) throws -> Result {
    try holdingBlocks {
      let ledger = try pinnedLedger(to: "make an archive")
      // Their content may share blocks with that of fading items, so it is packed anew.
      let packer = StreamPacker(heap, keys: storage.keys, kind: .data)
      defer { packer.discard() }
      let local = try packed(localRecords(wanted: withDeviceOnly), with: packer)

      let slots = ledger.slots.filter { $0.purpose == .password || $0.purpose == .recovery }
      let copies = storage.keys.mintPair(.root)
      let message = try ledger.exportedRoot(as: copies, slots: slots).message(for: heap)
      var made = copies.map { ($0.name, heap.geometry.seal(message: message, as: $0)) }
      made += storage.keys.beacons.map { ($0, Filler.bytes(for: heap.geometry)) }

      // One copy of all that has two goes first and the other last, as damage comes in runs.
      let pairs =
        slots.map(\.copies) + [copies.map(\.name)]
        + ledger.segments.flatMap { segment in
          Dictionary(grouping: segment.stream.extents, by: \.start).values.map { $0.map(\.block) }
        }
      let data = try ledger.dataBlocks().union(local.flatMap(\.streams).flatMap(\.blocks))
      let order =
        pairs.flatMap { $0.prefix(1) } + storage.keys.beacons + data.sorted()
        + pairs.flatMap { $0.dropFirst() }
      let inventory = Inventory(
        header: door.header, blocks: order.withoutRepeats, vault: storage.keyring.vault,
        deviceOnly: local.isEmpty ? nil : try Inventory.seal(local, in: storage.keyring),
        keys: withKeys ? (door.secret, storage.keyring) : nil)
      let (keys, opener) = (storage.keys, state.opener.withLock { $0 })
      return try body(
        VaultImage(
          inventory: inventory,
          heap: ledger.storage.heap.overlaid(with: Dictionary(uniqueKeysWithValues: made))
        ) { keys.recognize($0, as: [.data, .segment]) ?? opener.recognize($0) })
    }
  }

  /// The records with their streams in new blocks, which are durable on return. A stream that
  /// cannot be read keeps its place, and so is named as damaged wherever the record goes.
  ///
  /// - Parameter isDue: Which streams to copy.
  func packed(
    _ records: [Record], with packer: StreamPacker,
    where isDue: (StoredStream) -> Bool = { _ in true }
  ) throws -> [Record] {
    let reader = ExtentReader(heap, keys: catalog.blockKeys)
    let copies = try records.map { record in
      var copy = record
      try copy.replaceStreams { stream in
        guard isDue(stream) else { return stream }
        try monitor.cancellation.check()
        do { return try packer.copy(stream, from: reader) } catch is BlockDamage {
          monitor.notice("A device-only file is damaged. \(CofferError.verifyAdvice)")
          return stream
        }
      }
      return copy
    }
    try packer.finish()
    return copies
  }

  /// The device-only records if they are wanted. It says what is left out.
  private func localRecords(wanted: Bool) throws -> [Record] {
    try read { snapshot in
      let local = snapshot.ledger(.local)
      if wanted, let absence = snapshot.absence, local == nil { throw absence }
      if wanted { try snapshot.requireComplete(to: "make an archive") }
      let records = try local?.entries.values.filter(\.isPlaced).map { try $0.record } ?? []
      func isFading(_ record: Record) -> Bool { record.envelopes.contains { $0.seal.fade != nil } }
      let shown = records.filter { snapshot.tree.entries[$0.id] != nil }
      if shown.contains(where: isFading) {
        monitor.notice("Fading items are left out, as they are of every archive.")
      }
      if !wanted, !shown.allSatisfy(isFading) {
        monitor.notice(
          "Device-only items are left out. Add --include-device-only to have them too.")
      }
      return wanted ? records.filter { !isFading($0) } : []
    }
  }
}

extension Store {
  /// The key of an archive that opens only on this device.
  package func archiveKey(salt: [UInt8]) throws -> Key<Role.Archive> {
    try translatingErrors {
      guard let key = try deviceKey() else {
        throw CofferError(
          .locked,
          "This device has no device key, so it neither makes nor opens a device archive. Use a portable one."
        )
      }
      return Key(device: key, salt: salt)
    }
  }
}
