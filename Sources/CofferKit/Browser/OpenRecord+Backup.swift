import CofferCredentials
import CofferLedger
import CofferSystem

/// A login may have KeePass's fields for its passkey's backup flags: an import may have kept them as
/// custom fields, or a person added them as KeePassXC advises. They count above the passkey's own.
extension OpenRecord {
  func backup(of passkey: Passkey) throws -> Passkey.Backup {
    try Passkey.Backup { try self[Field.secret(Name($0))].map(plaintext)?.text } ?? passkey.backup
  }

  /// Stores a passkey, with nothing beside it that would overrule its flags.
  mutating func set(_ passkey: Passkey) throws {
    try set(Field.passkey, secret: Array(passkey.uri.utf8))
    for name in Passkey.Backup.keePassFields where self[Field.secret(Name(name))] != nil {
      clear(Field.secret(Name(name)))
      clear(Field.kind(Name(name)))
    }
  }
}
