import CofferCrypto
import CofferSync

/// An archive that opens anywhere with its password alone.
package struct WritePortableArchive: DownloadRequest {
  package static let policy = Policy.needsPassword

  private let password: Password
  private let withDeviceOnly: Bool

  package init(under password: Password, withDeviceOnly: Bool) {
    (self.password, self.withDeviceOnly) = (password, withDeviceOnly)
  }

  package func run(in vault: Vault, to sink: Sink) throws -> Backup {
    try password.validate()
    let (cost, salt) = (vault.store.environment.archiveCost, Random.bytes(32))
    let key = try Key<Role.Archive>(archivePassword: password.bytes, salt: salt, cost: cost)
    let writer = ArchiveWriter(of: vault.local, cost: cost, salt: salt, key: key)
    return Backup(
      isSound: try writer.write(withDeviceOnly: withDeviceOnly, opener: vault.opener, to: sink),
      key: key)
  }
}
