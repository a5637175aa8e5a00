import CofferCrypto
import CofferModel
import CofferSystem

/// Keys of locked folders, by their ids.
package typealias FolderKeyring = [Identifier: Key<Role.Sealing>]

/// A locked folder's key, under one password.
///
/// Wraps are kept in a record that has the key's id. It is not the folder's, and no deletion has
/// any effect on it, so whatever becomes of the folder, an envelope that arrives late still opens.
package struct FolderWrap: BinaryCoded, Sendable {
  /// Random. A folder that is protected again, or gets a new password, has another key, and so another id.
  package let key: Identifier
  package let cost: PasswordCost
  private let salt: [UInt8]
  private let wrapped: [UInt8]
  /// The keys that it has replaced, each wrapped under it.
  private let former: [(id: Identifier, wrapped: [UInt8])]

  package init(
    _ key: Key<Role.Sealing>, id: Identifier, replacing former: FolderKeyring = [:],
    password: SecretBytes, cost: PasswordCost, vault: Identifier
  ) throws {
    self.key = id
    self.cost = cost
    salt = Random.bytes(16)
    wrapped = try Key<Role.Sealing>(folderPassword: password, salt: salt, cost: cost).wrap(
      key, in: Self.context(vault, id))
    self.former = former.sorted { $0.key < $1.key }.map {
      ($0.key, key.wrap($0.value, in: Self.context(vault, $0.key)))
    }
  }

  /// Tells this wrap from every other.
  package var id: Identifier { Identifier(derivedAs: "wrap-v1", from: encoded) }

  /// Those that its password gives.
  package var keys: [Identifier] { [key] + former.map(\.id) }

  package var value: Value { Value(field: Field.wrap, form: .latest, data: encoded[...]) }

  /// The folder's keys, or nil if the password is wrong. The caller has checked the cost.
  package func unwrap(with password: SecretBytes, vault: Identifier) throws -> FolderKeyring? {
    let kek = try Key<Role.Sealing>(folderPassword: password, salt: salt, cost: cost)
    guard let own: Key<Role.Sealing> = try? kek.unwrap(wrapped, in: Self.context(vault, key)) else {
      return nil
    }
    return try former.reduce(into: [key: own]) {
      $0[$1.id] = try own.unwrap($1.wrapped, in: Self.context(vault, $1.id))
    }
  }

  package init(from reader: inout ByteReader) throws {
    (key, cost) = (try reader.value(), try reader.value())
    (salt, wrapped) = (Array(try reader.raw(16)), Array(try reader.blob()))
    former = reader.isAtEnd ? [] : try reader.list { (try $0.value(), Array(try $0.blob())) }
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(key, cost)
    writer.raw(salt)
    writer.blob(wrapped)
    guard !former.isEmpty else { return }
    writer.list(former) {
      $0.value($1.id)
      $0.blob($1.wrapped)
    }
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
