import CofferCrypto
import CofferSync

/// An archive that opens only on this device, and there only with the vault's password.
package struct WriteDeviceArchive: DownloadRequest, WireRequest {
  package static let name = "archive.write-for-device"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault, to sink: Sink) throws -> Backup {
    let salt = Random.bytes(32)
    let writer = ArchiveWriter(
      of: vault.local, kind: .device, salt: salt, key: try vault.store.archiveKey(salt: salt))
    return Backup(
      isSound: try writer.write(withDeviceOnly: true, opener: vault.opener, to: sink),
      isForDevice: true)
  }
}
