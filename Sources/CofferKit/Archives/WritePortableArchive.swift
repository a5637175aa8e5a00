import CofferCredentials
import CofferCrypto
import CofferSync

/// An archive that opens anywhere with its password alone.
package struct WritePortableArchive: DownloadRequest {
  package static let policy = Policy.needsPassword

  private let password: Password
  private let withDeviceOnly: Bool
  private let evenIfWeak: Bool

  package init(under password: Password, withDeviceOnly: Bool, evenIfWeak: Bool = false) {
    (self.password, self.withDeviceOnly, self.evenIfWeak) = (password, withDeviceOnly, evenIfWeak)
  }

  package func run(in vault: Vault, to sink: Sink) throws -> Backup {
    try password.validate()
    if Strength(of: password.bytes).isWeak {
      let risk =
        "That password is weak, and it alone would guard the vault and the store's Secret Key."
      guard evenIfWeak else { throw CofferError(.invalid, risk, remedy: .allowWeakPassword) }
      vault.monitor.tell(Message(risk))
    }
    let (cost, salt) = (vault.store.environment.archiveCost, Random.bytes(32))
    let key = try Key<Role.Archive>(archivePassword: password.bytes, salt: salt, cost: cost)
    let writer = ArchiveWriter(of: vault.local, kind: .ownPassword(cost), salt: salt, key: key)
    return Backup(
      isSound: try writer.write(withDeviceOnly: withDeviceOnly, opener: vault.opener, to: sink),
      key: key)
  }
}
