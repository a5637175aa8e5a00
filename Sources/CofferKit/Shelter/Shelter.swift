import CofferCrypto
import CofferSystem

/// Where an item may go, and for how long it stays.
package enum Keeping: Equatable, Sendable {
  /// Like any item.
  case usual
  /// It opens only with this device's key, and is lost with that key.
  case deviceOnly
  /// Device-only, and destroyed at that time.
  case fading(Instant)

  var phrase: String {
    switch self {
    case .usual: "neither fades nor is device-only"
    case .deviceOnly: "is device-only"
    case .fading(let time): "fades at \(time.rfc3339)"
    }
  }
}

/// What guards a record besides the vault's key.
struct Shelter: Equatable, Sendable {
  /// When a record fades, and the chain of day keys that sees to it.
  struct Fade: Hashable, Sendable, BinaryCoded {
    let chain: Identifier
    let deadline: Instant

    init(chain: Identifier, deadline: Instant) {
      self.chain = chain
      self.deadline = deadline
    }

    init(from reader: inout ByteReader) throws {
      self.init(chain: try reader.value(), deadline: try reader.time())
    }

    func write(to writer: inout ByteWriter) {
      writer.value(chain)
      writer.time(deadline)
    }
  }

  var side = Side.shared
  /// The id of the key of the locked folder that it is in.
  var lock: Identifier?
  var fade: Fade?

  /// Whether the record is sealed whole inside another.
  var isEnveloped: Bool { lock != nil || fade != nil }

  var keeping: Keeping {
    fade.map { .fading($0.deadline) } ?? (side == .local ? .deviceOnly : .usual)
  }
}

/// What a locked folder's record says of its key.
struct FolderLock: BinaryCoded {
  /// Random. A folder that is protected again has another key, and so another id.
  let id: Identifier
  let cost: PasswordCost
  private let salt: [UInt8]
  private let wrapped: [UInt8]

  init(
    _ key: Key<Role.Sealing>, id: Identifier, password: Password, cost: PasswordCost,
    vault: Identifier
  ) throws {
    self.id = id
    self.cost = cost
    salt = Random.bytes(16)
    wrapped = try Key<Role.Sealing>(folderPassword: password.bytes, salt: salt, cost: cost).wrap(
      key, in: Self.context(vault, id))
  }

  /// The folder's key, or nil if the password is wrong. The caller has checked the cost.
  func key(for password: Password, vault: Identifier) throws -> Key<Role.Sealing>? {
    let kek = try Key<Role.Sealing>(folderPassword: password.bytes, salt: salt, cost: cost)
    return try? kek.unwrap(wrapped, in: Self.context(vault, id))
  }

  init(from reader: inout ByteReader) throws {
    (id, cost) = (try reader.value(), try reader.value())
    (salt, wrapped) = (Array(try reader.raw(16)), Array(try reader.blob()))
  }

  func write(to writer: inout ByteWriter) {
    writer.values(id, cost)
    writer.raw(salt)
    writer.blob(wrapped)
  }

  private static func context(_ vault: Identifier, _ id: Identifier) -> Context {
    Context("folder-key-v1", vault.encoded, id.encoded)
  }
}
