import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSync
import CofferSystem
import Synchronization

/// An open vault.
///
/// Each call sees what other threads and processes have saved, and each change is on the disk when
/// the call returns. Calls block, and throw only ``CofferError``. The keys are wiped when the last
/// copy of the value goes.
public struct Vault: Sendable {
  /// What a change of key replaces.
  struct Opening {
    let keyed: KeyedHeader
    /// The keys of the slot through which the vault was opened.
    let opener: SlotKeys
    let catalog: Catalog
  }

  /// What all copies of a ``Vault`` share.
  final class State: Sendable {
    let opening: Mutex<Opening>
    let previews: PreviewCache
    let copies: WaitingCopies
    let codes: HeldCodes
    let use: StoreUse
    let leases: Leases
    let inbox = Inbox()
    let invitation = Mutex<Invitation?>(nil)

    init(
      _ opening: Opening, previews: PreviewCache, copies: WaitingCopies, codes: HeldCodes,
      use: StoreUse, leases: Leases
    ) {
      self.opening = Mutex(opening)
      self.leases = leases
      (self.previews, self.copies, self.codes, self.use) = (previews, copies, codes, use)
    }
  }

  /// How whoever uses this copy has shown who they are.
  package var assurance: Assurance
  /// The key that has been shown by the phone which uses this copy, if one does.
  package var phoneKey: String?
  package let store: Store
  /// Follows the work that is done through this copy.
  public var monitor: Monitor
  let state: State
  var acceptsPoorHiding: Bool
  /// On the lease of the work that is done through this copy, if that has one.
  var hold: Leases.Hold?

  /// - Parameters:
  ///   - opener: Nil if the keys come from an archive, and from no slot.
  ///   - codes: Those of the same vault, if it is open already.
  ///   - use: Likewise.
  init(
    _ store: Store, at keyed: KeyedHeader, keyring: Keyring, opener: SlotKeys?, _ monitor: Monitor,
    codes: HeldCodes = HeldCodes(), use: StoreUse? = nil
  ) {
    let (previews, copies, use) = (
      PreviewCache(), WaitingCopies(), use ?? StoreUse(of: store, at: keyed)
    )
    let opening = Opening(
      keyed: keyed,
      opener: opener ?? SlotKeys(.random(), purpose: .password, cipher: store.environment.cipher),
      catalog: store.catalog(at: keyed, keyring, previews, copies, codes, use))
    (self.store, self.monitor, acceptsPoorHiding) = (store, monitor, store.acceptsPoorHiding)
    state = State(
      opening, previews: previews, copies: copies, codes: codes, use: use,
      leases: Leases(clock: store.environment.clock))
    assurance = opener.map { Assurance(of: $0.purpose) } ?? .unproven
  }

  /// Has every copy go on with new keys.
  ///
  /// - Parameter folderKeys: Those of the locked folders that are to stay open.
  func reopen(at keyed: KeyedHeader, keyring: Keyring, opener: SlotKeys, folderKeys: FolderKeyring)
  {
    let catalog = store.catalog(at: keyed, keyring, state.previews, state.copies, state.codes, use)
    catalog.admit(folderKeys)
    state.opening.withLock { $0 = Opening(keyed: keyed, opener: opener, catalog: catalog) }
    state.leases.takeKeysBack()
  }

  /// The same, for everybody to use.
  package var withoutLease: Vault {
    var vault = self
    vault.hold = nil
    return vault
  }

  /// The store's Secret Key.
  public var secretKey: SecretKey { SecretKey(keyed.secret) }

  /// Tells this vault from every other.
  package var id: String { storage.keyring.vault.description }

  /// Tells the vault's present key from its earlier and later ones.
  package var epoch: String { storage.keyring.epoch.description }

  package var inbox: Inbox { state.inbox }

  package var catalog: Catalog {
    var catalog = state.opening.withLock { $0.catalog }
    (catalog.monitor, catalog.focus) = (monitor, store.focus)
    (catalog.acceptsPoorHiding, catalog.lease) = (acceptsPoorHiding, hold?.lease)
    return catalog
  }

  var keyed: KeyedHeader { state.opening.withLock { $0.keyed } }
  package var storage: Storage { state.opening.withLock { $0.catalog.storage } }
  var heap: Heap { storage.heap }
  var files: any FileLayer { heap.files }
  var now: Instant { catalog.now }
  var opener: SlotKeys { state.opening.withLock { $0.opener } }

  /// Only then does this device's own trash show what another device has put in a locked folder.
  var isProven: Bool { assurance == .password }

  var local: LocalVault {
    LocalVault(
      catalog, at: keyed, deviceName: Name(CurrentProcess.hostName), clock: store.environment.clock,
      isCostlyEnough: store.environment.isCostlyEnough)
  }
}

extension Store {
  fileprivate func catalog(
    at keyed: KeyedHeader, _ keyring: Keyring, _ previews: PreviewCache, _ copies: WaitingCopies,
    _ codes: HeldCodes,
    _ use: StoreUse
  ) -> Catalog {
    let heap = Heap(
      in: folder, geometry: keyed.header.geometry, files: files, placement: use.placement)
    return Catalog(
      in: Storage(heap: heap, keyring: keyring, cipher: environment.cipher),
      reserve: reserve(keyed.header), on: ThisDevice(of: self, usesKeystore: keyed.isRemembered),
      Monitor()
    ) { tree in
      previews.follow(tree.previewStanding)
      copies.drop { tree.entries[$0]?.isPlaced != true }
      codes.drop { tree.entries[$0].map(tree.isLive) != true }
    }
  }
}

/// How someone who uses an open vault has shown who they are, just now.
package enum Assurance: Sendable {
  /// They have not: an agent holds the vault.
  case unproven
  /// By the PIN or a finger. That shows guarded fields, and is no way round a folder's password.
  case quickUnlock
  /// By the password, or the recovery phrase.
  case password

  init(of purpose: Slot.Purpose) {
    self = purpose == .password || purpose == .recovery ? .password : .quickUnlock
  }

  /// Throws unless a guarded field may be shown.
  func requireProof(toReveal path: ItemPath) throws {
    guard self == .unproven else { return }
    throw CofferError.proofNeeded.introduced(by: "You asked to reveal the wallet '\(path)'.")
  }
}
