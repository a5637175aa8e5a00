import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync

/// An archive that opens anywhere with the vault's password and the Secret Key, or with a recovery
/// phrase. Writing it takes neither, and whoever asks for it gets no key.
package struct WriteArchive: DownloadRequest, WireRequest {
  package static let name = "archive.write"
  package static let policy = Policy.use

  private let withDeviceOnly: Bool

  package init(withDeviceOnly: Bool = false) { self.withDeviceOnly = withDeviceOnly }

  package func run(in vault: Vault, to sink: Sink) throws -> Backup {
    let (keyring, salt) = (vault.storage.keyring, Random.bytes(32))
    let key = try keyring.key(of: keyring.epoch).archive(salt: salt)
    let table = try vault.catalog.read {
      try KeyTable(
        wrapping: key, salt: salt, at: vault.keyed,
        password: PasswordRecipient.current(of: vault, in: $0.shared),
        phrases: $0.shared.phrases.map(\.recipient))
    }
    let writer = ArchiveWriter(of: vault.local, kind: .standard, salt: salt, key: key, table: table)
    return Backup(
      isSound: try writer.write(withDeviceOnly: withDeviceOnly, opener: vault.opener, to: sink),
      salt: salt, key: key)
  }
}
