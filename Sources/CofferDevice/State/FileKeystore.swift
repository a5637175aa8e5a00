import CofferCrypto
import CofferSystem

/// Keeps each secret in a file of mode 0600. It is as safe as the disk that it is on.
package struct FileKeystore: KeystoreBackend {
  private let folder: FilePath
  private let files: any FileLayer

  package init(folder: FilePath, files: any FileLayer) {
    self.folder = folder
    self.files = files
  }

  package func secret(named name: String) throws -> SecretBytes? {
    try validate(name: name)
    let path = folder.appending(name)
    guard try files.exists(path) else { return nil }
    // A file that has grown is no key of ours; the caller sees that it does not fit.
    var bytes = try files.read(path, limit: keystoreSecretLimit) ?? []
    defer { bytes.wipe() }
    return SecretBytes(copying: bytes)
  }

  package func add(_ secret: SecretBytes, named name: String) throws -> Bool {
    try validate(name: name, secret: secret)
    try files.makeFolders(folder)
    do {
      try secret.withCopy { try files.write($0, to: folder.appending(name)) }
      return true
    } catch let error as SystemError where error.isTaken {
      return false
    }
  }

  package func names() throws -> [String] { try files.secretNames(in: folder) }

  package func remove(named name: String) throws {
    try validate(name: name)
    try files.removeDurably(folder.appending(name))
  }

  func check() {}
  func rebind() {}
}
