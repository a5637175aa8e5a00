import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// Getting into a remote with a recovery phrase alone. Nothing here writes to it.
extension Replica {
  /// The headers and the keys of the slots in force that a phrase finds, those with the most epochs first.
  /// There are several if two devices have each replaced the key.
  ///
  /// - Parameter heap: Gives one for a size of block. It is only read.
  package func open(
    with phrase: RecoveryKey, cipher: Cipher, isCostlyEnough: (PasswordCost) -> Bool,
    heap: (Geometry) -> Heap
  ) throws -> [(keyed: KeyedHeader, keyring: Keyring)] {
    let found = HeaderFiles(try headers(), isCostlyEnough: isCostlyEnough)
    guard !found.isEmpty else {
      throw CofferError(
        .notFound, "There is no remote at \(name). Check the place, and that it is mounted.")
    }
    try found.requireUsable(of: "The remote", advice: "Try another copy of it, or an archive.")
    // Storage that keeps what is deleted may have a slot of an earlier key too.
    return try found.headers.compactMap { header -> (keyed: KeyedHeader, keyring: Keyring)? in
      let (keys, heap) = (
        SlotKeys(phrase, salt: header.salt, cipher: cipher), heap(header.geometry)
      )
      guard let keyring = try open(with: keys, heap, cipher: cipher)?.keyring,
        let secret = try secrets(for: keys, heap).first(where: header.belongs)
      else { return nil }
      return (KeyedHeader(header: header, secret: secret), keyring)
    }.sorted { $0.keyring.epochCount > $1.keyring.epochCount }
  }

  /// The first half of a sync: takes in all that a remote of the vault has.
  package func pull(as target: Name, into vault: LocalVault) throws {
    let catalog = vault.catalog
    try catalog.holdingBlocks {
      let before = try catalog.wholeLedger(to: "join")
      guard let remote = before.remotes.first(where: { $0.target == target }) else {
        throw CofferError.changedMeanwhile
      }
      var roots = try RemoteRoots(self, last: remote.view, catalog.storage) { _ in false }
      let pull = try Pull(roots.fresh, from: self, into: vault, before)
      roots.account(for: pull.ledgers)
      guard !roots.merged.isEmpty else {
        throw CofferError(
          .damaged,
          "The phrase is right, but the vault's catalog at \(name) is altered or has not all arrived. Try again later, or restore an archive."
        )
      }
      try pull.fetchData()
      _ = try pull.commit {
        try $0.changeRemote(target) { ($0.view.heads, $0.view.sketch) = (roots.heads, nil) }
      }
    }
  }

  private func secrets(for keys: SlotKeys, _ heap: Heap) throws -> [StoreSecret] {
    let slots = files.keys.compactMap(keys.recognize)
    let bytes = try download(slots, to: .memory, heap, mayBeGone: true).bytes
    let reader = BlockReader(heap.overlaid(with: bytes))
    return try slots.filter { bytes[$0.name] != nil }.compactMap {
      try keys.unwrap(reader.message(in: $0)).1
    }
  }
}
