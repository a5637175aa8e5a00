import CofferBlocks
import CofferDevice
import CofferLedger
import CofferSystem

/// A folder of encrypted blocks, in which a password finds its vault.
///
/// ```swift
/// let store = try Store(path: "/home/ann/secrets")
/// let vault = try store.unlock(with: Password("correct horse battery staple"))
/// ```
///
/// Any number of threads and processes may use one store at once.
public struct Store: Sendable {
  package let folder: FilePath
  package let environment: Environment
  /// Follows the work of this store, and of the vaults opened from it.
  public var monitor = Monitor()
  /// The one path that a vault is opened to look up, if that is known. It only saves time.
  package var focus: ItemPath?
  /// Whether the vaults that are opened from it take more than its room hides well.
  package var acceptsPoorHiding = false

  /// Names a store, without touching it.
  ///
  /// - Parameter path: By default the command's own: `$COFFER_STORE`, or else `coffer` in
  ///   `$XDG_DATA_HOME`.
  public init(path: String? = nil) throws {
    self.init(folder: path.map { FilePath($0) }, environment: try .live)
  }

  package init(folder: FilePath?, environment: Environment) {
    self.folder =
      folder ?? CurrentProcess.variable("COFFER_STORE").map(FilePath.init(bytes:))
      ?? CurrentProcess.baseFolder("XDG_DATA_HOME", fallback: ".local/share").appending("coffer")
    self.environment = environment
  }

  /// Opens the vault that `password` belongs to.
  ///
  /// After three wrong passwords in a row it first waits, for longer each time, up to five minutes.
  ///
  /// - Parameter secretKey: Needed only on a device that does not have the store's Secret Key.
  ///   It is used this once and not remembered.
  public func unlock(with password: Password, secretKey: SecretKey? = nil) throws -> Vault {
    try translatingErrors { try unlock(with: password, at: keyedHeaders(secretKey: secretKey)) }
  }

  /// Has this device remember the store's Secret Key, after checking that it is the right one.
  public func remember(_ secretKey: SecretKey) throws {
    try translatingErrors {
      for keyed in try keyedHeaders(secretKey: secretKey) { try remember(keyed) }
    }
  }

  package func unlock(with password: Password, at keyedHeaders: [KeyedHeader]) throws -> Vault {
    try open(ticket(for: password, at: keyedHeaders))
  }

  /// What the person has chosen for this device.
  package var preferences: Preferences {
    do { return try Preferences(in: environment.stateFolder, files: files) } catch {
      monitor.tell(
        Message("The auto-lock time cannot be read, so the usual one holds.", remedy: .setAutoLock))
      return Preferences(idleSeconds: Preferences.usualIdleSeconds)
    }
  }

  package var files: any FileLayer { environment.files }

  func heap(_ geometry: Geometry) -> Heap { Heap(in: folder, geometry: geometry, files: files) }

  /// The heap for a vault that is new to the store. Only the first may show that it is there.
  func heap(_ geometry: Geometry, forFirstVault isFirst: Bool) throws -> Heap {
    let heap = heap(geometry)
    if isFirst { return heap }
    try provideRoom(in: heap)
    return try heap.room.plan == nil ? heap : heap.placed(.room)
  }

  func reserve(_ header: Header) -> Reserve {
    Reserve(of: header, count: environment.reserve, in: heap(header.geometry))
  }
}

extension CofferError {
  package static let wrongPassword = CofferError(
    .wrongPassword, "Wrong password. Check Caps Lock and the keyboard's layout, then try again.")
}

extension Store: Monitored {}
