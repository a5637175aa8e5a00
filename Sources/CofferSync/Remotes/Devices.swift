import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// The devices that have the vault, and what this one says of itself.
package struct Devices {
  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  package init(of vault: LocalVault) { self.vault = vault }

  /// This one first, and then the others by when they were last seen.
  package func statuses() throws -> [DeviceStatus] {
    let ledger = try catalog.read(\.shared)
    let own = DeviceStatus(
      name: ledger.name(of: ledger.ownDevice) ?? vault.deviceName.bytes.printable,
      lastSeen: ledger.remotes.compactMap(\.view.synced).max().map(Timestamp.init), isThis: true,
      hasPresentKey: try !ledger.isOutdated)
    return [own]
      + ledger.peers.filter { $0.id != ledger.ownDevice }.sorted { $0.seen > $1.seen }.map {
        DeviceStatus(
          name: ledger.name(of: $0.id) ?? "", lastSeen: Timestamp($0.seen), isThis: false,
          hasPresentKey: $0.epoch == catalog.storage.keyring.epoch)
      }
  }

  package func rename(to name: Name) throws {
    guard (1...Peer.nameLimit).contains(name.bytes.count) else {
      throw CofferError(.invalid, "Give a name of 1 to \(Peer.nameLimit) bytes.")
    }
    let id = try own()
    try catalog.write { transaction in
      var peer = next(id, in: transaction.snapshot.shared)
      peer.name = name
      try transaction.setState(id)
      try transaction.hear(of: peer)
    }
  }

  /// It follows from the device's key, so a store that is copied to another device gets another.
  func own() throws -> DeviceID {
    if let mark = try? catalog.localStorage()?.keyring.mark {
      return DeviceID(leading: Identifier(derivedAs: "device-id-v1", from: mark.encoded))
    }
    return try catalog.read(\.shared.ownDevice) ?? DeviceID(leading: .random())
  }

  /// What a device has to say of itself now.
  func next(_ id: DeviceID, in ledger: Ledger) -> Peer {
    let last = ledger.peers.first { $0.id == id }
    let name = last?.name ?? Name(vault.deviceName.bytes.prefix(Peer.nameLimit))
    var peer = Peer(id, name: name, seen: catalog.now, epoch: catalog.storage.keyring.epoch)
    peer.serial = (last?.serial ?? 0) + 1
    return peer
  }
}

extension Peer {
  /// Whether it is worth a root of its own, where `last` is what a remote was last told.
  func isNews(after last: Peer?) -> Bool {
    guard let last, (last.id, last.name, last.epoch) == (id, name, epoch) else { return true }
    return !(last.seen..<last.seen.adding(seconds: 86_400)).contains(seen)
  }
}
