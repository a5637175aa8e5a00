import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem
import Synchronization

/// One vault's ledgers in a store, and the two ways to them: a ``Snapshot`` to read, and a
/// ``Transaction`` to write. Each sees what other threads and processes have committed.
///
/// Copies of a catalog share all but their monitors and their leases.
package struct Catalog: Sendable {
  private final class Memory: Sendable {
    /// What all see who have not been lent keys.
    let common = Sight()
    let closings = Atomic(0)
    /// Where the local ledger is, once the device has been asked.
    let local = Mutex<Storage?>(nil)
    /// Apart from `held`, so that no transaction can start from it.
    let outline = Mutex<Snapshot?>(nil)
    let hasSpaceToReclaim = Atomic(false)
    let intake = Atomic(0)
  }

  package let storage: Storage
  package let reserve: Reserve
  package let device: any Device
  package var monitor: Monitor
  /// The one path that its user has opened it to look up, if that is known.
  package var focus: ItemPath?
  /// Whether a discreet vault takes more than its room hides well.
  package var acceptsPoorHiding = false
  package var lease: FolderLease?
  private let memory = Memory()
  private let observer: @Sendable (Tree) -> Void

  /// - Parameter observer: Sees the tree at each read and write, so that what is kept elsewhere
  ///   about an item can go with it.
  package init(
    in storage: Storage, reserve: Reserve, on device: any Device, _ monitor: Monitor,
    observer: @escaping @Sendable (Tree) -> Void
  ) {
    (self.storage, self.reserve, self.device) = (storage, reserve, device)
    (self.monitor, self.observer) = (monitor, observer)
  }

  package var heap: Heap { storage.heap }
  package var now: Instant { device.now }

  /// Runs `body` on the vault as it stands. What has faded is not in it, and is purged afterwards.
  package func read<Result: Sendable>(_ body: (Snapshot) throws -> Result)
    throws
    -> Result
  {
    var hasChores = false
    defer { if hasChores { keepUp() } }
    return try holding(exclusively: false) { snapshot in
      observe(snapshot.tree)
      hasChores = snapshot.visibility.hasChores
      return try body(snapshot)
    }
  }

  /// The same with every other reader shut out too, and with nothing done afterwards.
  package func holding<Result: Sendable>(
    exclusively: Bool, _ body: (Snapshot) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try storage.heap.holding(.catalog, exclusively: exclusively, monitor) {
        try withSight { sight, held in
          let snapshot = try current(held.take(), with: sight.keys)
          held = snapshot
          sight.folderKeys.withLock { $0 = snapshot.folderKeys }
          return try body(snapshot)
        }
      }
    }
  }

  /// Runs `body` with all other readers and writers shut out, and commits what it changed. If it
  /// throws, nothing has changed.
  ///
  /// - Parameter copies: If `body` wants any that are not there, this throws.
  func write<Result: Sendable>(
    using copies: FileCopies,
    _ body: (inout Transaction) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try storage.heap.writing(monitor) { access in
        try withSight { sight, held in
          var transaction = Transaction(
            on: try current(held.take(), with: sight.keys), access, reserve: reserve,
            copies: copies, monitor
          )
          defer {
            let keys = Set(transaction.snapshot.folderKeys.keys)
            let isWhole = !transaction.snapshot.isChanged && !transaction.isStale
            if isWhole, sight.folderKeys.withLock({ Set($0.keys) == keys }) {
              held = transaction.snapshot
            }
          }
          // A killed writer's root may not be on the disk yet, so "no change" needs a commit too.
          for side in transaction.snapshot.ledgers.filter(\.ledger.isUnsettled).map(\.side) {
            try transaction.renew(side)
          }
          copies.used = []
          let result = try body(&transaction)
          observe(transaction.snapshot.tree)
          try transaction.commit()
          sight.folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
          do {
            try transaction.keepUp()
            try transaction.commit()
            sight.folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
          } catch {
            monitor.tell(Message("Expired items could not be purged.", because: error))
          }
          if transaction.hasCommitted, transaction.snapshot.hasSpaceToReclaim {
            memory.hasSpaceToReclaim.store(true, ordering: .relaxed)
          }
          return result
        }
      }
    }
  }

  /// Does what is due after any write. A store that cannot be written to can still be read.
  package func keepUp() {
    do { try write(using: FileCopies()) { _ in } } catch {
      monitor.tell(Message("Expired items could not be purged.", because: error))
    }
  }

  private var sight: Sight { lease?.sight ?? memory.common }

  /// A lease is lent its keys while the common sight is locked, so whoever has waited for that looks again.
  private func withSight<Result: Sendable>(_ body: (Sight, inout Snapshot?) throws -> Result)
    rethrows -> Result
  {
    while true {
      let chosen = sight
      let result = try chosen.held.withLock { held -> Result? in
        guard chosen === sight else { return .none }
        return .some(try body(chosen, &held))
      }
      if let result { return result }
    }
  }

  /// What a lease cannot see may still be there for the others.
  private func observe(_ tree: Tree) { if !hasLentKeys { observer(tree) } }

  var hasBeenRead: Bool { sight.held.withLock { $0 != nil } }

  func keepingOutline(_ body: (inout Snapshot?) throws -> Snapshot?) rethrows -> Snapshot? {
    try memory.outline.withLock { try body(&$0) }
  }

  /// Whether a commit has left space to give back since this was last asked.
  package func takeNewsOfSpace() -> Bool {
    memory.hasSpaceToReclaim.exchange(false, ordering: .relaxed)
  }

  /// A count that rises while this process stores files.
  package var intake: Int { memory.intake.load(ordering: .relaxed) }

  func noteIntake() { memory.intake.add(1, ordering: .relaxed) }

  /// Has the next use read the disk again.
  package func forget() { sight.held.withLock { $0 = nil } }

  // MARK: Keys

  package var openKeys: FolderKeyring { sight.keys }

  /// Those of the folders that are open to everybody.
  package var commonKeys: FolderKeyring { memory.common.keys }

  package var hasLentKeys: Bool { lease?.sight != nil }

  /// How often keys have been dropped. It shows that a folder was open between two looks.
  package var closings: Int { memory.closings.load(ordering: .sequentiallyConsistent) }

  /// Opens locked folders. It touches no file.
  package func admit(_ keys: FolderKeyring) {
    withSight { sight, _ in sight.folderKeys.withLock { $0.merge(keys) { $1 } } }
  }

  /// Drops common keys, and all that was opened with them. It touches no file, so it cannot be held up.
  ///
  /// - Parameter leases: They go on with the keys that there were.
  /// - Returns: Whether there were any.
  package func close(lendingTo leases: [FolderLease] = [], where isGoing: (Identifier) -> Bool)
    -> Bool
  {
    memory.common.close(where: isGoing) { keys in
      for lease in leases { lease.borrow(keys) }
      memory.closings.add(1, ordering: .sequentiallyConsistent)
    }
  }

  /// That of each ledger that has been read. The device is not asked.
  package var knownStorages: [Storage] {
    [storage] + memory.local.withLock { $0.map { [$0] } ?? [] }
  }

  /// Where the local ledger is, if this device has a key.
  package func localStorage() throws -> Storage? {
    try memory.local.withLock { known in
      if known == nil, let key = try device.ledgerKey() {
        known = Storage(
          heap: storage.heap, keyring: storage.keyring.bound(to: key), cipher: storage.keys.cipher)
      }
      return known
    }
  }

  /// Keys that recognise the blocks of both ledgers, as far as those have been read.
  package var blockKeys: BlockKeys { storage.keys.recognizing(memory.local.withLock { $0?.keys }) }
}
