import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem
import Synchronization

/// An open vault.
///
/// Each call sees what other threads and processes have saved, and each change is on the disk when
/// the call returns. Calls block, and throw only ``CofferError``. The keys are wiped when the last
/// copy of the value goes.
public struct Vault: Sendable {
  /// What all copies of a ``Vault`` share, besides the catalog.
  final class State: Sendable {
    /// The keys of the slot through which the vault was opened.
    let opener: Mutex<SlotKeys>
    let previews = PreviewCache()

    init(opener: SlotKeys) { self.opener = Mutex(opener) }
  }

  /// Follows the work that is done through this copy.
  public var monitor: Monitor
  /// Whether whoever uses this copy has just given the vault's password. Only then does this
  /// device's own trash show what another device has put in a locked folder.
  package var isProven: Bool

  package let store: Store
  let door: Door
  let catalog: Catalog
  let state: State

  /// The store's Secret Key.
  public var secretKey: SecretKey { SecretKey(door.secret) }

  /// Tells this vault from every other.
  package var id: String { storage.keyring.vault.description }

  /// Tells the vault's present key from its earlier and later ones.
  package var epoch: String { storage.keyring.epoch.description }

  var storage: Storage { catalog.storage }
  var heap: Heap { storage.heap }
  var files: any FileLayer { heap.files }
  var now: Instant { store.environment.clock.now }

  func reader(fromDisk: Bool = false) -> StreamReader {
    StreamReader(heap, keys: catalog.blockKeys, fromDisk: fromDisk)
  }

  func read<Result: Sendable>(_ body: (Snapshot) throws -> Result) throws -> Result {
    try catalog.read(monitor) { snapshot in
      state.previews.drop { snapshot.tree.entries[$0]?.isPlaced != true }
      return try body(snapshot)
    }
  }

  /// Commits what `body` changes. If it throws, nothing has changed.
  ///
  /// If a file turns out to need encrypting anew, `body` runs again.
  func write<Result: Sendable>(_ body: (inout Transaction) throws -> Result) throws -> Result {
    let copies = FileCopies()
    do { return try write(using: copies, body) } catch let error as CofferError
      where error == .changedMeanwhile && !copies.wanted.isEmpty
    {
      return try writeCopying(body)
    }
  }

  /// The same for a change of protection, where that is to be expected.
  func writeCopying<Result: Sendable>(_ body: (inout Transaction) throws -> Result) throws -> Result
  {
    try holdingBlocks { try Intake(self, total: nil).commit { (try body(&$0), []) } }
  }

  func write<Result: Sendable>(
    using copies: FileCopies, _ body: (inout Transaction) throws -> Result
  )
    throws -> Result
  {
    try catalog.write(monitor, copies: copies) { transaction in
      let result = try body(&transaction)
      state.previews.drop { transaction.snapshot.tree.entries[$0]?.isPlaced != true }
      return result
    }
  }

  /// Runs `body` while no block can be moved or swept, or with `exclusively`, while nothing else
  /// reads or writes data blocks.
  func holdingBlocks<Result>(exclusively: Bool = false, _ body: () throws -> Result) throws
    -> Result
  {
    try translatingErrors { try heap.holding(.blocks, exclusively: exclusively, monitor, body) }
  }
}
