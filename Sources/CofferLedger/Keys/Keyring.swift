import CofferBlocks
import CofferCrypto
import CofferSystem

/// Bytes sealed under a key of one epoch.
package struct Sealed: Equatable, Sendable, BinaryCoded {
  package let epoch: Identifier
  package let bytes: [UInt8]

  package init(epoch: Identifier, bytes: [UInt8]) {
    self.epoch = epoch
    self.bytes = bytes
  }

  package init(from reader: inout ByteReader) throws {
    self.init(epoch: try reader.value(), bytes: Array(try reader.blob()))
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(epoch)
    writer.blob(bytes)
  }
}

/// What a slot holds: a vault's id, its naming key, and the vault key of each of its epochs.
package struct Keyring: Sendable {
  /// How an epoch came about. Its id is a MAC of this under its key, so nobody else can say otherwise.
  package enum Origin: UInt8, CaseIterable, Sendable {
    /// With the vault, or with a change that asked nothing of the recovery phrases.
    case plain = 0
    /// With a change that ended recovery phrases, and so ends all that it did not know of.
    case revocation = 1

    fileprivate func id(of key: Key<Role.Vault>) -> Identifier {
      Identifier(bytes: key.marks.mac(Context("epoch-id-v1", [rawValue])))
    }

    fileprivate func newEpoch() -> (id: Identifier, key: Key<Role.Vault>) {
      let key = Key<Role.Vault>.random()
      return (id(of: key), key)
    }
  }

  package let vault: Identifier
  private let naming: Key<Role.Naming>
  /// The present one first.
  private let epochs: [(id: Identifier, key: Key<Role.Vault>)]

  /// The keys of a new vault.
  package init() {
    vault = .random()
    naming = .random()
    epochs = [Origin.plain.newEpoch()]
  }

  /// With a new epoch, above these and those of `other`. The oldest stays last.
  package func rotated(as origin: Origin, with other: Keyring? = nil) -> Keyring {
    let theirs = other?.epochs.filter { id, _ in !epochs.contains { $0.id == id } } ?? []
    return Keyring(vault: vault, naming: naming, epochs: [origin.newEpoch()] + theirs + epochs)
  }

  /// Whether it has every epoch of `other`.
  package func includes(_ other: Keyring) -> Bool {
    other.epochs.allSatisfy { id, _ in epochs.contains { $0.id == id } }
  }

  /// Whether any of its epochs that `other` lacks came with a revocation.
  package func revokes(since other: Keyring) -> Bool {
    epochs.contains { id, key in
      id == Origin.revocation.id(of: key) && !other.epochs.contains { $0.id == id }
    }
  }

  /// Whether format 1 made the present epoch, and so gave it a random id.
  package var isOfFormat1: Bool { formats[0].isFormat1 }

  /// The same of each epoch, the present one first.
  var formats: [(epoch: Identifier, isFormat1: Bool)] {
    epochs.map { id, key in (id, !Origin.allCases.contains { $0.id(of: key) == id }) }
  }

  package var epochCount: Int { epochs.count }

  /// Of each epoch, the present one first.
  var marks: [Key<Role.Naming>] { epochs.map(\.key.marks) }

  /// The keys of the local ledger: each of these, joined with the device's key.
  package func bound(to device: SecretBytes) -> Keyring {
    Keyring(
      vault: vault, naming: naming.bound(to: device),
      epochs: epochs.map { ($0.id, $0.key.bound(to: device)) })
  }

  private init(
    vault: Identifier, naming: Key<Role.Naming>, epochs: [(id: Identifier, key: Key<Role.Vault>)]
  ) {
    (self.vault, self.naming, self.epochs) = (vault, naming, epochs)
  }

  /// Tells one device's bound keys from another's, and gives nothing of them away.
  package var mark: Identifier { Identifier(bytes: naming.mac(Context("device-mark-v1"))) }

  /// The epoch in which new things are sealed.
  package var epoch: Identifier { epochs[0].id }

  package func key(of epoch: Identifier) throws -> Key<Role.Vault> {
    guard let key = epochs.first(where: { $0.id == epoch })?.key else { throw Unauthentic() }
    return key
  }

  /// That of every epoch, the present one first.
  package var keys: [Key<Role.Vault>] { epochs.map(\.key) }

  package func blockKeys(cipher: Cipher) -> BlockKeys {
    BlockKeys(naming: naming, epochs: epochs.map { ($0.id, $0.key.blocks) }, cipher: cipher)
  }

  /// The message of a slot. The keys in it are wrapped, so none is ever in ordinary memory.
  package func wrapped(under kek: Key<Role.Sealing>) -> [UInt8] {
    ByteWriter.encode { writer in
      writer.value(vault)
      writer.blob(kek.wrap(naming, in: Self.namingContext(vault)))
      writer.list(
        epochs.map { Sealed(epoch: $0.id, bytes: kek.wrap($0.key, in: Self.context(vault, $0.id))) }
      )
    }
  }

  package init(unwrapping message: [UInt8], under kek: Key<Role.Sealing>) throws {
    var reader = ByteReader(message[...])
    let vault: Identifier = try reader.value()
    self.vault = vault
    naming = try kek.unwrap(Array(try reader.blob()), in: Self.namingContext(vault))
    epochs = try (reader.list() as [Sealed]).map {
      ($0.epoch, try kek.unwrap($0.bytes, in: Self.context(vault, $0.epoch)))
    }
    guard !epochs.isEmpty, reader.isAtEnd else { throw Malformed() }
  }

  private static func namingContext(_ vault: Identifier) -> Context {
    Context("naming-key-v1", vault.encoded)
  }

  private static func context(_ vault: Identifier, _ epoch: Identifier) -> Context {
    Context("vault-key-v1", vault.encoded, epoch.encoded)
  }
}
