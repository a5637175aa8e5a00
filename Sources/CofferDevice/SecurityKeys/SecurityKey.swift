import CofferCrypto
import CofferSystem

/// A security key that has been added. None of this is secret.
package struct SecurityKey: Sendable, Equatable {
  /// What it takes to have the key give the same secret again.
  package struct Credential: Sendable, Equatable {
    package let id: [UInt8]
    package let salt: [UInt8]
    /// A key gives one secret with its PIN and another without, so this is fixed when it is added.
    package let usesPIN: Bool
    package let recipient: SecurityKeyRecipient

    package init(id: [UInt8], salt: [UInt8], usesPIN: Bool, recipient: SecurityKeyRecipient) {
      (self.id, self.salt, self.usesPIN, self.recipient) = (id, salt, usesPIN, recipient)
    }
  }

  package let name: String
  package let added: Instant
  package let credential: Credential

  package init(name: String, added: Instant, credential: Credential) {
    (self.name, self.added, self.credential) = (name, added, credential)
  }
}

extension SecurityKey: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      name: try reader.text(), added: try reader.time(),
      credential: Credential(
        id: Array(try reader.blob()), salt: Array(try reader.raw(32)), usesPIN: try reader.flag(),
        recipient: SecurityKeyRecipient(publicKey: Array(try reader.raw(32)))))
  }

  package func write(to writer: inout ByteWriter) {
    writer.text(name)
    writer.time(added)
    writer.blob(credential.id)
    writer.raw(credential.salt)
    writer.flag(credential.usesPIN)
    writer.raw(credential.recipient.publicKey)
  }
}
