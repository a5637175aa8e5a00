import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What an archive holds: the names of its blocks, in order, and all that is not a block.
package struct Inventory: Sendable {
  package let header: Header
  package let blocks: [BlockName]
  package let vault: Identifier
  /// The records of the device-only items, sealed under the vault's key.
  package let deviceOnly: Sealed?
  /// An archive for one device lacks them.
  package let keys: (secret: StoreSecret, keyring: Keyring)?

  /// - Parameter kek: Wraps the keys, so that none is ever in ordinary memory.
  package func encoded(under kek: Key<Role.Sealing>) -> [UInt8] {
    ByteWriter.encode { writer in
      writer.values(header, blocks, vault, deviceOnly, keys != nil)
      guard let keys else { return }
      writer.blob(kek.wrap(keys.secret, in: Context("secret-key-v1")))
      writer.blob(keys.keyring.wrapped(under: kek))
    }
  }
}

extension Inventory {
  /// Reads one from the start of `bytes`.
  package init(decoding bytes: ArraySlice<UInt8>, under kek: Key<Role.Sealing>) throws {
    var reader = ByteReader(bytes)
    (header, blocks, vault) = (try reader.value(), try reader.value(), try reader.value())
    deviceOnly = try Sealed?(from: &reader)
    keys =
      try reader.flag()
      ? (
        kek.unwrapStoreSecret(Array(reader.blob()), in: Context("secret-key-v1")),
        Keyring(unwrapping: Array(reader.blob()), under: kek)
      ) : nil
  }

  static func seal(_ records: [Record], in keyring: Keyring) throws -> Sealed {
    let bytes = try keyring.key(of: keyring.epoch).catalog.seal(
      records.map { ByteString($0.encoded) }.encoded, in: context(keyring))
    return Sealed(epoch: keyring.epoch, bytes: bytes)
  }

  package func deviceOnlyRecords(in keyring: Keyring) throws -> [Record] {
    guard let deviceOnly else { return [] }
    let key = try keyring.key(of: deviceOnly.epoch).catalog
    return try [ByteString](decoding: key.open(deviceOnly.bytes, in: Self.context(keyring))[...])
      .map {
        try Record(decoding: $0.bytes)
      }
  }

  private static func context(_ keyring: Keyring) -> Context {
    Context("device-only-v1", keyring.vault.encoded)
  }
}

/// An archive that has been opened: its blocks are files, like those of a remote.
package protocol ArchiveSource: FileSource {
  var inventory: Inventory { get }
  /// Whether damage has been met so far.
  var isDamaged: Bool { get }
}

extension ArchiveSource {
  package var isLastResort: Bool { true }

  package func list() -> [RemoteFile] {
    inventory.blocks.map { RemoteFile(path: $0.path, size: inventory.header.geometry.blockSize) }
  }
}
