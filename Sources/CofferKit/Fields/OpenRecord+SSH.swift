import CofferCredentials
import CofferCrypto
import CofferLedger

extension OpenRecord {
  func sshKey(at path: ItemPath) throws -> SSHKey {
    var file = try value(named: nil, at: path)
    defer { file.wipe() }
    let passphrase = (try? value(named: "passphrase", at: path)).map(SecretBytes.init(copying:))
    var key = try SSHKey(parsing: file, passphrase: passphrase)
    if key.comment.isEmpty { key.comment = "\(path)" }
    return key
  }

  /// Fills in the public half of a private key that has just been set, unless that was set too.
  ///
  /// - Returns: Why the agent will not be able to use the key, if it will not.
  mutating func completeSSHKey(at path: ItemPath) throws -> Message? {
    let (own, other, passphrase) = (
      Field.secret("private-key"), Field.secret("public-key"), Field.secret("passphrase")
    )
    guard record.type == .ssh, self[own] != nil,
      self[own] != record[own] || self[passphrase] != record[passphrase]
    else { return nil }
    let key = Result { try sshKey(at: path) }
    if self[other] == record[other] {
      let line =
        (try? key.get().authorizedKey)
        ?? (try? SSHPublicKey(ofPrivateKey: value(named: nil, at: path)).authorizedKey())
      if let line { try set(other, secret: Array(line.utf8)) }
    }
    do { try key.get().check() } catch {
      return Message("The agent will not be able to use this key.", because: error)
    }
    return nil
  }
}
