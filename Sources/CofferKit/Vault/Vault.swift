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

    init(opener: SlotKeys) { self.opener = Mutex(opener) }
  }

  /// Follows the work that is done through this copy.
  public var monitor: Monitor

  let store: Store
  let door: Door
  let storage: Storage
  let state: State

  /// The store's Secret Key.
  public var secretKey: SecretKey { SecretKey(door.secret) }

  /// Tells this vault from every other.
  package var id: String { storage.keyring.vault.description }

  var heap: Heap { storage.heap }
  var files: any FileLayer { heap.files }
  var now: Instant { store.environment.clock.now }

  /// Runs `body` on the catalog as it stands.
  func read<Result: Sendable>(_ body: (inout Catalog) throws -> Result) throws -> Result {
    try withCatalog(exclusively: false, body)
  }

  /// Runs `body` on the catalog with all other writers shut out, and commits what it changed.
  /// If it throws, nothing has changed.
  func write<Result: Sendable>(_ body: (inout Catalog) throws -> Result) throws -> Result {
    try withCatalog(exclusively: true) { catalog in
      // A killed writer's root may not be on the disk yet, so "no change" needs a commit too.
      if catalog.isUnsettled { catalog.isChanged = true }
      let result = try body(&catalog)
      let isDue = catalog.isChanged
      try catalog.purgeExpiredTrash(at: now)
      do {
        if catalog.isChanged { try commit(&catalog) }
      } catch  where !isDue {
        // What was asked for is done, and may have been committed by `body` itself.
        monitor.notice("Expired items could not be purged. \(CofferError(error))")
      }
      return result
    }
  }

  /// Commits in the middle of a ``write(_:)``.
  func commit(_ catalog: inout Catalog) throws {
    catalog.isChanged = true
    if let error = try catalog.commit(to: storage) {
      monitor.notice(
        "Saved, but what it replaces stays in the store until the next unlock. \(error)")
    }
  }

  /// Runs `body` while no block can be moved or swept, or with `exclusively`, while nothing else
  /// reads or writes data blocks.
  func holdingBlocks<Result>(exclusively: Bool = false, _ body: () throws -> Result) throws
    -> Result
  {
    try translatingErrors { try heap.holding(.blocks, exclusively: exclusively, monitor, body) }
  }

  private func withCatalog<Result: Sendable>(
    exclusively: Bool, _ body: (inout Catalog) throws -> Result
  ) throws -> Result {
    try translatingErrors {
      try heap.holding(.catalog, exclusively: exclusively, monitor) {
        try state.catalog.withLock { held in
          let roots = try storage.findRoots()
          var catalog: Catalog
          if held?.listing == roots.map(\.name), !roots.isEmpty, let current = held.take() {
            catalog = current
          } else {
            held = nil
            catalog = try Catalog(roots: roots, in: storage)
            reportDamage(in: catalog)
          }
          defer { if !catalog.isChanged { held = catalog } }
          return try body(&catalog)
        }
      }
    }
  }

  private func reportDamage(in catalog: Catalog) {
    if !catalog.isComplete {
      monitor.notice(CofferError.incompleteCatalog.description)
    } else if !catalog.damage.isEmpty {
      monitor.notice("One copy of the catalog is damaged. Run 'coffer verify --repair'.")
    }
  }
}
