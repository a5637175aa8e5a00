import CofferCredentials
import CofferCrypto
import CofferLedger

extension OpenRecord {
  func sshKey(at path: ItemPath) throws -> SSHKey {
    var file = try self[Field.privateKey].map(plaintext) ?? value(named: nil, at: path)
    defer { file.wipe() }
    var key = try SSHKey(parsing: file, passphrase: keyPassphrase)
    if key.comment.isEmpty { key.comment = "\(path)" }
    return key
  }

  /// A value's bytes as a file that OpenSSH loads, if it is an SSH item's key. What is stored stays
  /// as it was given, so this also serves the keys that were stored in a form that does not load.
  func loadableKey(_ bytes: [UInt8], in value: Value) -> [UInt8]? {
    guard record.type == .ssh, value.field == Field.privateKey else { return nil }
    return SSHKeyText.forOpenSSH(bytes, passphrase: keyPassphrase)
  }

  private var keyPassphrase: SecretBytes? {
    (try? self[Field.passphrase].map(plaintext)).map(SecretBytes.init(copying:))
  }

  /// Fills in the public half of a private key that has just been set, unless that was set too.
  ///
  /// - Returns: Why the agent will not be able to use the key, if it will not.
  mutating func completeSSHKey(at path: ItemPath) throws -> Message? {
    let (own, other, passphrase) = (Field.privateKey, Field.secret("public-key"), Field.passphrase)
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

extension IncomingItem.Version {
  /// With an SSH item's key as a vault would show it, to compare it with one that is there.
  func withLoadableKey(as type: ItemType) -> Self {
    guard type == .ssh, let index = fields.firstIndex(where: { $0.name == "private-key" }) else {
      return self
    }
    let passphrase = fields.first { $0.name == "passphrase" }.map { SecretBytes(copying: $0.value) }
    var version = self
    version.fields[index].value = SSHKeyText.forOpenSSH(fields[index].value, passphrase: passphrase)
    return version
  }
}

extension Field {
  fileprivate static let privateKey = secret("private-key")
  fileprivate static let passphrase = secret("passphrase")
}
