import CofferCrypto
import CofferSystem

/// Keeps each secret in a file that only this device's TPM can open.
///
/// The file `primary` names the TPM. Each TPM's secrets are in a folder of their own, so that a
/// new TPM displaces nothing of the old one's.
package struct TPMKeystore: KeystoreBackend {
  private let folder: FilePath
  private let files: any FileLayer
  private let tpm: TPM

  package init(folder: FilePath, tcti: String?, files: any FileLayer) {
    self.folder = folder
    self.files = files
    tpm = TPM(tcti: tcti)
  }

  package func secret(named name: String) throws -> SecretBytes? {
    try validate(name: name)
    guard let primary = try primary() else { return nil }
    let path = folder(of: primary).appending(name)
    guard let sealed: SealedSecret = try files.record(at: path) else { return nil }
    let secret = try tpm.withSession(expecting: primary) {
      try $0.unseal(sealed.object, authorization: sealed.authorization, guessing: .unlimited)
    }
    guard let secret else { throw KeystoreError.damaged(path) }
    return secret
  }

  package func add(_ secret: SecretBytes, named name: String) throws -> Bool {
    try validate(name: name, secret: secret)
    let known = try primary()
    let authorization = SecretBytes.random(count: 32)
    let (found, object) = try tpm.withSession(expecting: known) {
      ($0.name, try $0.seal(secret, authorization: authorization, guessing: .unlimited))
    }
    if known == nil {
      // Another process may get there first, and with another TPM.
      try files.save(found, at: primaryFile, replacing: false)
      guard try primary() == found else { throw TPMError.otherTPM }
    }
    let sealed = SealedSecret(authorization: authorization, object: object)
    return try files.save(sealed, at: folder(of: found).appending(name), replacing: false)
  }

  package func names() throws -> [String] {
    try primary().map { try files.secretNames(in: folder(of: $0)) } ?? []
  }

  package func remove(named name: String) throws {
    try validate(name: name)
    if let primary = try primary() { try files.removeDurably(folder(of: primary).appending(name)) }
  }

  func check() throws { try tpm.withSession(expecting: try primary()) { _ in } }

  func rebind() throws {
    try files.save(tpm.withSession(expecting: nil, \.name), at: primaryFile, replacing: true)
  }

  /// The storage key that is remembered, or nil before the first use.
  func primary() throws -> PrimaryName? {
    // The record is written before any other file, so that others without it mean it was lost.
    guard try !files.secretNames(in: folder).isEmpty else { return nil }
    guard let name: PrimaryName = try files.record(at: primaryFile) else {
      throw KeystoreError.damaged(primaryFile)
    }
    return name
  }

  private var primaryFile: FilePath { folder.appending("primary") }

  private func folder(of primary: PrimaryName) -> FilePath { folder.appending(primary.bytes.hex) }

  fileprivate struct SealedSecret {
    /// Random, and useless without the object. It keeps anyone else who can talk to the TPM from
    /// unsealing the object while it is loaded.
    let authorization: SecretBytes
    let object: SealedObject
  }
}

extension TPMKeystore.SealedSecret: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(authorization: SecretBytes(copying: try reader.raw(32)), object: try reader.value())
  }

  func write(to writer: inout ByteWriter) {
    authorization.withCopy { writer.raw($0) }
    writer.value(object)
  }
}
