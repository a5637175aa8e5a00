import CofferCrypto
import CofferModel
import CofferSystem

/// A browser that may ask for logins and passkeys.
package struct Pairing: Equatable, Sendable {
  /// Such as `Firefox-3fa2`. The browser keeps it beside its key.
  package let id: String
  package let created: Instant
  /// The key is a bearer's token, so only its hash is kept.
  fileprivate let keyHash: [UInt8]

  package func accepts(key: [UInt8]) -> Bool {
    SecretBytes(copying: sha256(key)) == SecretBytes(copying: keyHash)
  }
}

package enum PairingError: Classified {
  case tooMany
  case damaged(FilePath)

  package var classified: CofferError {
    switch self {
    case .tooMany:
      CofferError(
        .failed, "A store can be paired with \(Pairings.limit) browsers.", remedy: .revokeOnePairing
      )
    case .damaged(let path): CofferError(.failed, "\(path) is damaged.", remedy: .revokeAllPairings)
    }
  }
}

/// The browsers that this device has paired with one store. Nothing in it depends on a vault.
package struct Pairings: Sendable {
  package static let limit = 32
  /// The most bytes in a browser's name.
  package static let nameLimit = 32

  fileprivate struct Content {
    var hash = Random.bytes(32)
    var pairings: [Pairing] = []
  }

  private let path: FilePath
  private let files: any FileLayer

  package init(store: String, stateFolder: FilePath, files: any FileLayer) {
    path = Self.folder(in: stateFolder).appending(store)
    self.files = files
  }

  package var all: [Pairing] { get throws { try content?.pairings ?? [] } }

  /// What browsers know the store by. It is random, and made when it is first asked for.
  package func hash() throws -> String { try (content?.hash ?? change { $0.hash }).hex }

  package func add(_ browser: String, key: [UInt8], at now: Instant) throws -> Pairing {
    try change { content in
      guard content.pairings.count < Self.limit else { throw PairingError.tooMany }
      var id: String
      repeat {
        id = "\(browser)-\(Random.bytes(2).hex)"
      } while content.pairings.contains {
        $0.id == id
      }
      let pairing = Pairing(id: id, created: now, keyHash: sha256(key))
      content.pairings.append(pairing)
      return pairing
    }
  }

  /// Returns whether there was such a pairing.
  package func revoke(_ id: String) throws -> Bool {
    guard try all.contains(where: { $0.id == id }) else { return false }
    try change { $0.pairings.removeAll { $0.id == id } }
    return true
  }

  /// Forgets the hash too. It works on a damaged file.
  package func revokeAll() throws {
    guard try files.exists(path) else { return }
    try files.holding(path.parent) { try files.removeDurably(path) }
  }

  /// The store that browsers are served from. A browser starts its host with no options.
  package static func servedStore(in stateFolder: FilePath, files: any FileLayer) throws
    -> FilePath?
  {
    try files.record(at: folder(in: stateFolder).appending("served"))
  }

  package static func serve(_ store: FilePath, in stateFolder: FilePath, files: any FileLayer)
    throws
  {
    try files.save(store, at: folder(in: stateFolder).appending("served"), replacing: true)
  }

  private var content: Content? {
    get throws {
      do { return try files.record(at: path) } catch KeystoreError.damaged {
        throw PairingError.damaged(path)
      }
    }
  }

  private func change<Result>(_ body: (inout Content) throws -> Result) throws -> Result {
    try files.makeFolders(path.parent)
    return try files.holding(path.parent) {
      var changed = try content ?? Content()
      let result = try body(&changed)
      try files.save(changed, at: path, replacing: true)
      return result
    }
  }

  private static func folder(in stateFolder: FilePath) -> FilePath {
    stateFolder.appending("browsers")
  }
}

extension Pairings.Content: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    hash = Array(try reader.raw(32))
    pairings = try reader.list {
      Pairing(id: try $0.text(), created: try $0.time(), keyHash: Array(try $0.raw(32)))
    }
  }

  func write(to writer: inout ByteWriter) {
    writer.raw(hash)
    writer.list(pairings) {
      $0.text($1.id)
      $0.time($1.created)
      $0.raw($1.keyHash)
    }
  }
}
