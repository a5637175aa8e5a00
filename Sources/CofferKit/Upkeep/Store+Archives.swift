import CofferCrypto
import CofferSync
import CofferSystem

extension Store {
  /// Opens an archive.
  ///
  /// - Parameter password: Asked for only if the archive is a portable one.
  package func openArchive(at path: FilePath, password: () throws -> Password) throws
    -> ArchiveReader
  {
    try ArchiveReader(at: path, in: files) { salt, cost in
      guard let cost else { return try archiveKey(salt: salt) }
      guard cost.isWithinCeiling, environment.isCostlyEnough(cost) else {
        throw CofferError(
          .damaged,
          "\(path) asks for a key derivation that Coffer never uses, so it has been altered. Use another copy."
        )
      }
      return try Key(archivePassword: password().bytes, salt: salt, cost: cost)
    }
  }

  /// The key of an archive that opens only on this device.
  func archiveKey(salt: [UInt8]) throws -> Key<Role.Archive> {
    try translatingErrors {
      guard let key = try deviceKey() else {
        throw CofferError(
          .locked,
          "This device has no device key, so it neither makes nor opens a device archive. Use a portable one."
        )
      }
      return Key(device: key, salt: salt)
    }
  }
}
