import CofferCrypto
import CofferSystem

/// Keeps each secret in a file of mode 0600. It is as safe as the disk that it is on.
package struct FileKeystore: Keystore {
  private let folder: FilePath
  private let files: any FileLayer

  package init(folder: FilePath, files: any FileLayer) {
    self.folder = folder
    self.files = files
  }

  package func secret(named name: String) throws -> SecretBytes? {
    let path = folder.appending(name)
    guard try files.exists(path) else { return nil }
    // A file that has grown is no key of ours; the caller sees that it does not fit.
    var bytes = try files.read(path, limit: keystoreSecretLimit) ?? []
    defer { bytes.wipe() }
    return SecretBytes(copying: bytes)
  }

  package func add(_ secret: SecretBytes, named name: String) throws -> Bool {
    try files.makeFolders(folder)
    do {
      try secret.withCopy { try files.write($0, to: folder.appending(name)) }
      return true
    } catch let error as SystemError where error.isTaken {
      return false
    }
  }
}
