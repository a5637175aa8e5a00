import CofferCredentials
import CofferCrypto
import CofferModel

extension ImportedRecord {
  static let (privateKey, publicKey) = ("private-key", "public-key")

  /// Opens an SSH record's key, to fill in its public half or to warn that it cannot be used.
  mutating func completeSSHKey() {
    guard let text = self[Self.privateKey] else { return }
    let (file, passphrase) = (Array(text.utf8), self["passphrase"])
    var line = try? SSHPublicKey(ofPrivateKey: file).authorizedKey()
    do {
      let key = try SSHKey(parsing: file, passphrase: passphrase.map { .init(copying: $0.utf8) })
      try key.check()
      line = key.authorizedKey
    } catch {
      let cause = CofferError(reading: error).message
      warnings.append(cause.introduced(by: "Coffer keeps its SSH key, but cannot sign with it."))
    }
    if self[Self.publicKey] == nil { set(Self.publicKey, line) }
  }
}
