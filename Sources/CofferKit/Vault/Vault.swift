import CofferBlocks
import CofferCrypto
import CofferSystem
import Synchronization

/// An open vault.
///
/// Each call sees what other threads and processes have saved, and each change is on the disk when
/// the call returns. Calls block, and throw only ``CofferError``. The keys are wiped when the last
/// copy of the value goes.
public struct Vault: Sendable {
  /// What all copies of a ``Vault`` share.
  final class State: Sendable {
    /// Nil until it is read, and after a failure that may have left it ahead of the disk.
    let catalog = Mutex<Catalog?>(nil)
    /// The keys of the slot through which the vault was opened.
    let opener: Mutex<SlotKeys>
    /// The keys of the locked folders that are open. They outlast any one reading of the catalog.
    let folderKeys = Mutex<[Identifier: Key<Role.Sealing>]>([:])
    /// Where the local ledger is, once the keystore has been asked.
    let local = Mutex<Storage?>(nil)
    let previews = PreviewCache()

    init(opener: SlotKeys) { self.opener = Mutex(opener) }
  }

  /// Follows the work that is done through this copy.
  public var monitor: Monitor

  package let store: Store
  let door: Door
  let storage: Storage
  let state: State

  /// The store's Secret Key.
  public var secretKey: SecretKey { SecretKey(door.secret) }

  /// Tells this vault from every other.
  package var id: String { storage.keyring.vault.description }

  /// Tells the vault's present key from its earlier and later ones.
  package var epoch: String { storage.keyring.epoch.description }

  var heap: Heap { storage.heap }
  var files: any FileLayer { heap.files }
  var now: Instant { store.environment.clock.now }

  /// Keys that recognise the blocks of both ledgers, as far as the catalog has been read.
  var blockKeys: BlockKeys { storage.keys.recognizing(state.local.withLock { $0?.keys }) }

  func reader(fromDisk: Bool = false) -> StreamReader {
    StreamReader(heap, keys: blockKeys, fromDisk: fromDisk)
  }

  /// Runs `body` on the catalog as it stands. Items that have faded are not in it, and are purged
  /// afterwards.
  func read<Result: Sendable>(_ body: (inout Catalog) throws -> Result) throws -> Result {
    var isPurgeDue = false
    defer { if isPurgeDue { purgeExpired() } }
    return try withCatalog(exclusively: false) { catalog in
      isPurgeDue = !catalog.finished.isEmpty
      return try body(&catalog)
    }
  }

  /// Runs `body` on the catalog with all other writers shut out, and commits what it changed.
  /// If it throws, nothing has changed.
  func write<Result: Sendable>(_ body: (inout Catalog) throws -> Result) throws -> Result {
    try withCatalog(exclusively: true) { catalog in
      // A killed writer's root may not be on the disk yet, so "no change" needs a commit too.
      for (side, ledger) in catalog.ledgers.map({ ($0.side, $0.ledger.isUnsettled) }) where ledger {
        try catalog.change(side) { $0.isChanged = true }
      }
      let result = try body(&catalog)
      if catalog.isChanged { try commitChanges(&catalog) }
      do {
        // A record that a copy replaces goes only now, when the copy is durable.
        for (id, heir) in catalog.finished { try catalog.purgeUnseen(id, becoming: heir, at: now) }
        try catalog.purgeExpiredTrash(at: now)
        if catalog.isChanged { try commitChanges(&catalog) }
      } catch {
        monitor.notice("Expired items could not be purged. \(CofferError(error))")
      }
      return result
    }
  }

  /// A store that cannot be written to can still be read.
  func purgeExpired() {
    do { try write { _ in } } catch {
      monitor.notice("Expired items could not be purged. \(error)")
    }
  }

  /// Commits in the middle of a ``write(_:)``, the shared ledger even if it has not changed.
  func commit(_ catalog: inout Catalog) throws {
    catalog.shared.isChanged = true
    try commitChanges(&catalog)
  }

  /// Runs `body` while no block can be moved or swept, or with `exclusively`, while nothing else
  /// reads or writes data blocks.
  func holdingBlocks<Result>(exclusively: Bool = false, _ body: () throws -> Result) throws
    -> Result
  {
    try translatingErrors { try heap.holding(.blocks, exclusively: exclusively, monitor, body) }
  }

  /// The shared ledger goes first, because it has the folders that local items name.
  private func commitChanges(_ catalog: inout Catalog) throws {
    var isPartlySaved = false
    for side in [Side.shared, .local] where catalog.ledger(side)?.isChanged == true {
      do {
        if let error = try catalog.change(side, { try $0.commit() }) {
          monitor.notice(
            "Saved, but what it replaces stays in the store until the next unlock. \(error)")
        }
      } catch  where isPartlySaved && !(error is UnsettledCommit) {
        throw UnsettledCommit(cause: error)
      }
      isPartlySaved = true
    }
    if catalog.tree.isMended { try catalog.show(at: now) }
  }

  func withCatalog<Result: Sendable>(
    exclusively: Bool, _ body: (inout Catalog) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try heap.holding(.catalog, exclusively: exclusively, monitor) {
        try state.catalog.withLock { held in
          var catalog = try current(held.take())
          defer {
            state.folderKeys.withLock { $0 = catalog.folderKeys }
            state.previews.drop { catalog.tree.entries[$0]?.isPlaced != true }
            if !catalog.isChanged { held = catalog }
          }
          return try body(&catalog)
        }
      }
    }
  }

  /// The catalog that was held, if nothing has been committed since, or else a new reading.
  private func current(_ held: consuming Catalog?) throws -> Catalog {
    if var catalog = held.take(), try catalog.shared.isCurrent,
      try catalog.local?.isCurrent != false
    {
      if catalog.nextFade.map({ $0 <= now }) == true || catalog.fadeProblem != nil {
        try catalog.show(at: now)
        catalog.fadeProblem.map(monitor.notice)
      }
      return catalog
    }
    CurrentProcess.returnFreedMemory()
    var catalog = Catalog(
      shared: try Ledger(reading: storage), folderKeys: state.folderKeys.withLock { $0 },
      dayKeys: store.dayKeys)
    loadLocalLedger(into: &catalog)
    try catalog.show(at: now)
    if catalog.ledgers.contains(where: { !$0.ledger.isComplete }) {
      monitor.notice(CofferError.incompleteCatalog.description)
    } else if catalog.ledgers.contains(where: { !$0.ledger.damage.isEmpty }) {
      monitor.notice("One copy of the catalog is damaged. Run 'coffer verify --repair'.")
    }
    for case let problem? in [catalog.absence?.description, catalog.fadeProblem]
      + catalog.warnings.sorted()
    {
      monitor.notice(problem)
    }
    return catalog
  }
}
