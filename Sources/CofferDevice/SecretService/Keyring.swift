internal import CSecretService
import CofferCrypto
import CofferSystem
import Glibc

/// A connection to the Secret Service. It never starts a bus, and never asks to unlock a keyring.
///
/// It is `Sendable` only so that another thread can end a wait for the service's user.
struct Keyring: @unchecked Sendable {
  /// How long the service's user has to answer one of its questions.
  private static let patience = Duration.seconds(45)

  private let raw: OpaquePointer

  /// Lends `body` a connection, which it must not keep or hand to another thread.
  static func with<Result>(bus: String?, _ body: (Keyring) throws -> Result) throws -> Result {
    // The other kinds of address start programs or reach the network.
    guard let bus, bus.split(separator: ";").allSatisfy({ $0.hasPrefix("unix:") }) else {
      throw KeyringError.noBus
    }
    guard let raw = coffer_keyring_new() else { throw KeyringError.notInstalled }
    defer { coffer_keyring_free(raw) }
    let keyring = Keyring(raw: raw)
    guard coffer_keyring_connect(raw, bus) else { throw keyring.failure() }
    return try body(keyring)
  }

  /// The path of the default collection, unless that is the one kept only in memory.
  func lastingCollection() throws -> String {
    guard let path = try collection(alias: "default"), try path != collection(alias: "session"),
      path != "/org/freedesktop/secrets/collection/session"
    else { throw KeyringError.noLastingKeyring }
    return path
  }

  /// Picks the collection for the calls below. It throws if that is missing or locked.
  func select(_ path: String) throws {
    guard coffer_keyring_select(raw, path) else { throw failure(otherwise: .gone) }
    if coffer_keyring_is_locked(raw) { throw KeyringError.locked }
  }

  func add(_ text: SecretBytes, owner: String, name: String) throws {
    let label = "Coffer: \(name)"
    let isAdded = try waitingForUser {
      text.withUnsafeBytes { coffer_keyring_add(raw, owner, name, label, $0.baseAddress, $0.count) }
    }
    guard isAdded else { throw failure(otherwise: .refused) }
  }

  /// The indices of an owner's items. They are good until the next search.
  func search(owner: String, name: String?) throws -> Range<Int32> {
    let count = coffer_keyring_search(raw, owner, name)
    guard count >= 0 else { throw failure() }
    return 0..<count
  }

  func name(at index: Int32) -> String? {
    coffer_keyring_name(raw, index).map { String(cString: $0) }
  }

  /// KeePassXC locks each item of an open database to each client, until its user allows that one.
  func isLocked(at index: Int32) -> Bool { coffer_keyring_item_is_locked(raw, index) }

  /// Has the service ask its user about all that the last search found.
  func askForAccess() throws { try waitingForUser { coffer_keyring_unlock_items(raw) } }

  func text(at index: Int32) throws -> SecretBytes {
    var size = 0
    guard let text = coffer_keyring_text(raw, index, &size) else { throw failure() }
    return SecretBytes(copying: UnsafeRawBufferPointer(start: text, count: size))
  }

  func delete(at index: Int32) throws {
    guard try waitingForUser({ coffer_keyring_delete(raw, index) }) else {
      throw failure(otherwise: .refused)
    }
  }

  private func waitingForUser<Result>(_ work: () -> Result) throws -> Result {
    let deadline = SystemClock().uptime + Self.patience
    let result = withWatchdog(
      { if SystemClock().uptime > deadline { coffer_keyring_give_up(raw) } }, work)
    guard !coffer_keyring_has_given_up(raw) else { throw KeyringError.unanswered }
    return result
  }

  private func collection(alias: String) throws -> String? {
    guard let path = coffer_keyring_alias(raw, alias) else {
      if coffer_keyring_error(raw) != nil { throw failure() }
      return nil
    }
    defer { free(path) }
    return String(cString: path)
  }

  private func failure(otherwise: KeyringError = .unreachable(reason: "it refused")) -> KeyringError
  {
    coffer_keyring_error(raw).map { .unreachable(reason: String(cString: $0)) } ?? otherwise
  }
}
