import CofferCrypto
import CofferModel
import CofferSystem

/// A locked folder's key, under one password.
///
/// Wraps are kept in a record that has the key's id. It is not the folder's, and no deletion has
/// any effect on it, so whatever becomes of the folder, an envelope that arrives late still opens.
package struct FolderWrap: BinaryCoded, Sendable {
  /// Random. A folder that is protected again has another key, and so another id.
  package let key: Identifier
  package let cost: PasswordCost
  private let salt: [UInt8]
  private let wrapped: [UInt8]

  package init(
    _ key: Key<Role.Sealing>, id: Identifier, password: SecretBytes, cost: PasswordCost,
    vault: Identifier
  ) throws {
    self.key = id
    self.cost = cost
    salt = Random.bytes(16)
    wrapped = try Key<Role.Sealing>(folderPassword: password, salt: salt, cost: cost).wrap(
      key, in: Self.context(vault, id))
  }

  /// Tells this wrap from every other.
  package var id: Identifier { Identifier(derivedAs: "wrap-v1", from: encoded) }

  package var value: Value { Value(field: Field.wrap, form: .latest, data: encoded[...]) }

  /// The folder's key, or nil if the password is wrong. The caller has checked the cost.
  package func unwrap(with password: SecretBytes, vault: Identifier) throws -> Key<Role.Sealing>? {
    let kek = try Key<Role.Sealing>(folderPassword: password, salt: salt, cost: cost)
    return try? kek.unwrap(wrapped, in: Self.context(vault, key))
  }

  package init(from reader: inout ByteReader) throws {
    (key, cost) = (try reader.value(), try reader.value())
    (salt, wrapped) = (Array(try reader.raw(16)), Array(try reader.blob()))
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(key, cost)
    writer.raw(salt)
    writer.blob(wrapped)
  }

  private static func context(_ vault: Identifier, _ id: Identifier) -> Context {
    Context("folder-key-v1", vault.encoded, id.encoded)
  }
}

extension Record {
  /// Of a key's record: several if its password was changed in two places at once.
  package var wraps: [FolderWrap] {
    heads(of: Field.wrap).compactMap { try? FolderWrap(decoding: $0.value.data) }
      .filter { $0.key == id }
  }
}
