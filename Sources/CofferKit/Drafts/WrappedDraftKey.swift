import CofferCrypto
import CofferLedger
import CofferSystem

/// The key of a form's unsaved text. It is sealed under the key of each locked folder that the form
/// is about, and then under the vault's. To any other vault it is noise.
struct WrappedDraftKey {
  static var context: Context { Context("draft-key-v1") }

  /// The ids of the folders' keys, the innermost first.
  let locks: [Identifier]
  /// The ids of what the form is about, and of the folders that it adds to. A lock that any of them
  /// comes under later seals nothing here, so the key is only withheld while that lock is shut.
  let things: [Identifier]
  let folders: [Identifier]
  let bytes: [UInt8]

  func sealed(with keyring: Keyring) throws -> [UInt8] {
    let message = ByteWriter.encode { writer in
      writer.list(locks)
      writer.list(things)
      writer.list(folders)
      writer.blob(bytes)
    }
    return try keyring.key(of: keyring.epoch).drafts.seal(message, in: Self.context)
  }
}

extension WrappedDraftKey {
  /// Nil if it is another vault's.
  init?(opening sealed: [UInt8], with keyring: Keyring) throws {
    let opened = keyring.keys.compactMap { try? $0.drafts.open(sealed, in: Self.context) }
    guard let message = opened.first else { return nil }
    var reader = ByteReader(message[...])
    self.init(
      locks: try reader.list(), things: try reader.list(), folders: try reader.list(),
      bytes: Array(try reader.blob()))
  }
}
