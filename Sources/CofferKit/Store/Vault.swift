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
  /// What all copies of a ``Vault`` share, besides the catalog.
  final class State: Sendable {
    /// The keys of the slot through which the vault was opened.
    let opener: Mutex<SlotKeys>
    let previews = PreviewCache()
    let codes: HeldCodes

    init(opener: SlotKeys, codes: HeldCodes) {
      self.opener = Mutex(opener)
      self.codes = codes
    }
  }

  /// How whoever uses this copy has shown who they are.
  package var assurance: Assurance
  package let store: Store
  let keyed: KeyedHeader
  private(set) var catalog: Catalog
  let state: State

  /// - Parameters:
  ///   - opener: Nil if the keys come from an archive, and from no slot.
  ///   - codes: Those of the same vault, if it is open already.
  init(
    _ store: Store, at keyed: KeyedHeader, keyring: Keyring, opener: SlotKeys?, _ monitor: Monitor,
    codes: HeldCodes = HeldCodes()
  ) {
    let cipher = store.environment.cipher
    let state = State(
      opener: opener ?? SlotKeys(.random(), purpose: .password, cipher: cipher), codes: codes)
    (self.store, self.keyed, self.state) = (store, keyed, state)
    assurance = opener.map { Assurance(of: $0.purpose) } ?? .unproven
    catalog = Catalog(
      in: Storage(heap: store.heap(keyed.header.geometry), keyring: keyring, cipher: cipher),
      reserve: store.reserve(keyed.header),
      on: ThisDevice(of: store, usesKeystore: keyed.isRemembered), monitor
    ) { tree in
      state.previews.drop { tree.entries[$0]?.isPlaced != true }
      state.codes.drop { tree.entries[$0].map(tree.isLive) != true }
    }
  }

  /// Follows the work that is done through this copy.
  public var monitor: Monitor {
    get { catalog.monitor }
    set { catalog.monitor = newValue }
  }

  /// The store's Secret Key.
  public var secretKey: SecretKey { SecretKey(keyed.secret) }

  /// Tells this vault from every other.
  package var id: String { storage.keyring.vault.description }

  /// Tells the vault's present key from its earlier and later ones.
  package var epoch: String { storage.keyring.epoch.description }

  var storage: Storage { catalog.storage }
  var heap: Heap { storage.heap }
  var files: any FileLayer { heap.files }
  var now: Instant { catalog.now }
  var opener: SlotKeys { state.opener.withLock { $0 } }

  /// Only then does this device's own trash show what another device has put in a locked folder.
  var isProven: Bool { assurance == .password }

  var local: LocalVault {
    LocalVault(
      catalog, at: keyed, clock: store.environment.clock,
      isCostlyEnough: store.environment.isCostlyEnough)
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
