import CofferBlocks
import CofferCrypto
import CofferDevice

/// The Secret Keys in this device's keystore, each filed under the id of a header.
struct PlainSecretKeys {
  private static let prefix = "secret-key-"
  private static let namesPerHeader = 8

  private let environment: Environment

  init(_ environment: Environment) { self.environment = environment }

  /// What the keystore has under this header's names, up to the first that fits.
  func secrets(for header: Header) throws -> [StoreSecret] {
    var secrets: [StoreSecret] = []
    for name in Self.names(for: header.id) where secrets.last.map(header.belongs) != true {
      guard let bytes = try environment.keystore.secret(named: name) else { break }
      if let secret = StoreSecret(bytes) { secrets.append(secret) }
    }
    return secrets
  }

  /// A key in the keystore is never overwritten, so a damaged one is passed over for the next name.
  func add(_ secret: StoreSecret, for store: String) throws {
    for name in Self.names(for: store) {
      _ = try environment.keystore.add(secret.bytes, named: name)
      if try environment.keystore.secret(named: name) == secret.bytes { return }
    }
    throw CofferError(
      .failed,
      "This device's keystore does not keep what it is given. Check \(environment.stateFolder).")
  }

  /// The ids under which any keystore has this Secret Key, those of deleted stores too.
  func stores(with secret: StoreSecret) throws -> [String] {
    try everyKeystore.names(of: secret.bytes) { Self.store(of: $0) != nil }.compactMap(Self.store)
  }

  func hasCopies(for stores: [String]) throws -> Bool {
    try everyKeystore.hasCopies { Self.store(of: $0).map(stores.contains) == true }
  }

  /// Erases all that is filed under these ids, damaged or not. Returns the keystores that are no
  /// longer in use and could not be looked in.
  func erase(for stores: [String]) throws -> [KeystoreKind] {
    try everyKeystore.eraseCopies { Self.store(of: $0).map(stores.contains) == true }
  }

  private var everyKeystore: DeviceKeys { DeviceKeys(environment.device, files: environment.files) }

  private static func names(for store: String) -> [String] {
    (0..<namesPerHeader).map { prefix + store + ($0 == 0 ? "" : "-\($0)") }
  }

  private static func store(of name: String) -> String? {
    guard name.hasPrefix(prefix) else { return nil }
    return name.dropFirst(prefix.count).split(separator: "-").first.map(String.init)
  }
}
