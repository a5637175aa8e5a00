import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem
import Synchronization

/// One vault's ledgers in a store, and the two ways to them: a ``Snapshot`` to read, and a
/// ``Transaction`` to write. Each sees what other threads and processes have committed.
///
/// Copies of a catalog share all but their monitors.
package struct Catalog: Sendable {
  private final class Memory: Sendable {
    /// Nil until it is read, and after a failure that may have left it ahead of the disk.
    let held = Mutex<Snapshot?>(nil)
    /// The keys of the locked folders that are open. They outlast any one reading of the ledgers.
    let folderKeys = Mutex<FolderKeyring>([:])
    let closings = Atomic(0)
    /// Where the local ledger is, once the device has been asked.
    let local = Mutex<Storage?>(nil)
    /// Apart from `held`, so that no transaction can start from it.
    let outline = Mutex<Snapshot?>(nil)
    let hasSpaceToReclaim = Atomic(false)
  }

  package let storage: Storage
  package let reserve: Reserve
  package let device: any Device
  package var monitor: Monitor
  /// The one path that its user has opened it to look up, if that is known.
  package var focus: ItemPath?
  /// Whether a discreet vault takes more than its room hides well.
  package var acceptsPoorHiding = false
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
      observer(snapshot.tree)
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
        try memory.held.withLock { held in
          let snapshot = try current(held.take())
          held = snapshot
          memory.folderKeys.withLock { $0 = snapshot.folderKeys }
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
        try memory.held.withLock { held in
          var transaction = Transaction(
            on: try current(held.take()), access, reserve: reserve, copies: copies, monitor
          )
          defer {
            let keys = Set(transaction.snapshot.folderKeys.keys)
            let isWhole = !transaction.snapshot.isChanged && !transaction.isStale
            if isWhole, memory.folderKeys.withLock({ Set($0.keys) == keys }) {
              held = transaction.snapshot
            }
          }
          // A killed writer's root may not be on the disk yet, so "no change" needs a commit too.
          for side in transaction.snapshot.ledgers.filter(\.ledger.isUnsettled).map(\.side) {
            try transaction.renew(side)
          }
          copies.used = []
          let result = try body(&transaction)
          observer(transaction.snapshot.tree)
          try transaction.commit()
          memory.folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
          do {
            try transaction.keepUp()
            try transaction.commit()
            memory.folderKeys.withLock { $0 = transaction.snapshot.folderKeys }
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

  var hasBeenRead: Bool { memory.held.withLock { $0 != nil } }

  func keepingOutline(_ body: (inout Snapshot?) throws -> Snapshot?) rethrows -> Snapshot? {
    try memory.outline.withLock { try body(&$0) }
  }

  /// Whether a commit has left space to give back since this was last asked.
  package func takeNewsOfSpace() -> Bool {
    memory.hasSpaceToReclaim.exchange(false, ordering: .relaxed)
  }

  /// Has the next use read the disk again.
  package func forget() { memory.held.withLock { $0 = nil } }

  // MARK: Keys

  package var openKeys: FolderKeyring { memory.folderKeys.withLock { $0 } }

  /// How often keys have been dropped. It shows that a folder was open between two looks.
  package var closings: Int { memory.closings.load(ordering: .sequentiallyConsistent) }

  /// Opens locked folders. It touches no file.
  package func admit(_ keys: FolderKeyring) {
    memory.held.withLock { _ in memory.folderKeys.withLock { $0.merge(keys) { $1 } } }
  }

  /// Drops keys, and all that was opened with them. It touches no file, so it cannot be held up.
  ///
  /// - Returns: Whether there were any.
  package func close(where isGoing: (Identifier) -> Bool) -> Bool {
    memory.held.withLock { held in
      memory.folderKeys.withLock { keys in
        guard keys.keys.contains(where: isGoing) else { return false }
        keys = keys.filter { !isGoing($0.key) }
        held?.forgetTree(keeping: keys)
        memory.closings.add(1, ordering: .sequentiallyConsistent)
        return true
      }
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
