import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem
import Synchronization

/// One vault's ledgers in a store, and the two ways to them: a ``Snapshot`` to read, and a
/// ``Transaction`` to write. Each sees what other threads and processes have committed.
package final class Catalog: Sendable {
  package let storage: Storage
  package let reserve: Reserve
  package let device: any Device
  /// Nil until it is read, and after a failure that may have left it ahead of the disk.
  private let held = Mutex<Snapshot?>(nil)
  /// The keys of the locked folders that are open. They outlast any one reading of the ledgers.
  private let folderKeys: Mutex<[Identifier: Key<Role.Sealing>]>
  /// Where the local ledger is, once the device has been asked.
  private let local = Mutex<Storage?>(nil)

  package init(
    in storage: Storage, reserve: Reserve, on device: any Device,
    folderKeys: [Identifier: Key<Role.Sealing>] = [:]
  ) {
    (self.storage, self.reserve, self.device) = (storage, reserve, device)
    self.folderKeys = Mutex(folderKeys)
  }

  /// Runs `body` on the vault as it stands. What has faded is not in it, and is purged afterwards.
  package func read<Result: Sendable>(_ monitor: Monitor, _ body: (Snapshot) throws -> Result)
    throws
    -> Result
  {
    var hasChores = false
    defer { if hasChores { keepUp(monitor) } }
    return try holding(exclusively: false, monitor) { snapshot in
      hasChores = snapshot.sight.hasChores
      return try body(snapshot)
    }
  }

  /// The same with every other reader shut out too, and with nothing done afterwards.
  package func holding<Result: Sendable>(
    exclusively: Bool, _ monitor: Monitor, _ body: (Snapshot) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try storage.heap.holding(.catalog, exclusively: exclusively, monitor) {
        try held.withLock { held in
          let snapshot = try current(held.take(), monitor)
          held = snapshot
          return try body(snapshot)
        }
      }
    }
  }

  /// Runs `body` with all other readers and writers shut out, and commits what it changed. If it
  /// throws, nothing has changed.
  ///
  /// - Parameter copies: If `body` wants any that are not there, this throws.
  package func write<Result: Sendable>(
    _ monitor: Monitor, copies: FileCopies = FileCopies(),
    _ body: (inout Transaction) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try storage.heap.writing(monitor) { access in
        try held.withLock { held in
          var transaction = Transaction(
            on: try current(held.take(), monitor), access, reserve: reserve, copies: copies, monitor
          )
          defer {
            let keys = Set(transaction.snapshot.folderKeys.keys)
            let isWhole = !transaction.snapshot.isChanged && !transaction.isStale
            if isWhole, folderKeys.withLock({ Set($0.keys) == keys }) {
              held = transaction.snapshot
            }
          }
          // A killed writer's root may not be on the disk yet, so "no change" needs a commit too.
          for side in transaction.snapshot.ledgers.filter(\.ledger.isUnsettled).map(\.side) {
            try transaction.renew(side)
          }
          copies.used = []
          let result = try body(&transaction)
          try transaction.commit()
          folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
          do {
            try transaction.keepUp()
            try transaction.commit()
            folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
          } catch {
            monitor.notice("Expired items could not be purged. \(CofferError(error))")
          }
          return result
        }
      }
    }
  }

  /// Does what is due after any write. A store that cannot be written to can still be read.
  package func keepUp(_ monitor: Monitor) {
    do { try write(monitor) { _ in } } catch {
      monitor.notice("Expired items could not be purged. \(error)")
    }
  }

  /// Has the next use read the disk again.
  package func forget() { held.withLock { $0 = nil } }

  // MARK: Keys

  package var openKeys: [Identifier: Key<Role.Sealing>] { folderKeys.withLock { $0 } }

  /// Opens locked folders. It touches no file.
  package func admit(_ keys: [Identifier: Key<Role.Sealing>]) {
    held.withLock { _ in folderKeys.withLock { $0.merge(keys) { $1 } } }
  }

  /// Drops keys, and all that was opened with them. It touches no file, so it cannot be held up.
  ///
  /// - Returns: Whether there were any.
  package func close(where isGoing: (Identifier) -> Bool) -> Bool {
    held.withLock { held in
      folderKeys.withLock { keys in
        guard keys.keys.contains(where: isGoing) else { return false }
        (held, keys) = (nil, keys.filter { !isGoing($0.key) })
        return true
      }
    }
  }

  /// Where the local ledger is, if this device has a key.
  package func localStorage() throws -> Storage? {
    try local.withLock { known in
      if known == nil, let key = try device.ledgerKey() {
        known = Storage(
          heap: storage.heap, keyring: storage.keyring.bound(to: key), cipher: storage.keys.cipher)
      }
      return known
    }
  }

  /// Keys that recognise the blocks of both ledgers, as far as those have been read.
  package var blockKeys: BlockKeys { storage.keys.recognizing(local.withLock { $0?.keys }) }

  // MARK: Loading

  /// The snapshot that was held, if nothing has been committed since, or else a new reading.
  private func current(_ held: consuming Snapshot?, _ monitor: Monitor) throws -> Snapshot {
    let keys = openKeys
    if var snapshot = held.take(), try snapshot.ledgers.allSatisfy({ try $0.ledger.isCurrent }) {
      let (sight, hasNewKeys) = (snapshot.sight, keys.count != snapshot.folderKeys.count)
      if hasNewKeys || sight.fadeProblem != nil || sight.nextFade.map({ $0 <= device.now }) == true
      {
        let known = try snapshot.warnings().filter { $0 != sight.fadeProblem }
        snapshot.folderKeys = keys
        try snapshot.refresh()
        for warning in try snapshot.warnings() where !known.contains(warning) {
          monitor.notice(warning)
        }
      }
      return snapshot
    }
    CurrentProcess.returnFreedMemory()
    let shared = try Ledger(reading: storage)
    let (local, absence) = loadLocalLedger(among: shared.devices)
    let snapshot = try Snapshot(
      of: [(.shared, shared)] + (local.map { [(.local, $0)] } ?? []), absence: absence,
      folderKeys: keys, on: device)
    if snapshot.ledgers.contains(where: { !$0.ledger.isComplete }) {
      monitor.notice(CofferError.incompleteCatalog.description)
    } else if snapshot.ledgers.contains(where: { !$0.ledger.damage.isEmpty }) {
      monitor.notice("One copy of the catalog is damaged. Run 'coffer verify --repair'.")
    }
    for warning in try snapshot.warnings() { monitor.notice(warning) }
    return snapshot
  }

  /// This device's local ledger, if the shared one says that there is one, and why it or another
  /// device's cannot be seen.
  private func loadLocalLedger(among devices: [Identifier]) -> (Ledger?, absence: CofferError?) {
    guard !devices.isEmpty else { return (nil, nil) }
    let others = CofferError(
      .locked,
      "Some device-only or fading items cannot be seen without the key of the device that made them. "
        + "If that is gone for good, run 'coffer vault forget-devices'.")
    do {
      guard let local = try localStorage(), devices.contains(local.keyring.mark) else {
        return (nil, others)
      }
      do { return (try Ledger(reading: local), devices.count > 1 ? others : nil) } catch let error
        as CofferError
        where error.kind == .damaged
      {
        let text =
          "The list of device-only and fading items is damaged. \(CofferError.verifyAdvice)"
        return (nil, CofferError(.damaged, text))
      }
    } catch {
      return (
        nil, CofferError(.locked, "Device-only and fading items cannot be seen now. \(error)")
      )
    }
  }
}
