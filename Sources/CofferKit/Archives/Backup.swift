import CofferCrypto
import CofferSync
import CofferSystem

/// An archive that has been written.
package struct Backup: Codable, Sendable {
  private enum CodingKeys: CodingKey { case isSound, isForDevice }

  /// Whether all of the vault went into it whole.
  package let isSound: Bool
  var isForDevice = false
  /// These stay in the process that wrote it. The key lets it be read back without the slow step.
  var salt: [UInt8] = []
  var key: Key<Role.Archive>?

  /// Reads the archive back from the disk, and only then gives it its name. Returns its size.
  ///
  /// One of a damaged store never takes the place of a file, which may have what is lost.
  @discardableResult
  package func keep(in file: OutputFile, for store: Store) throws -> Int {
    try translatingErrors {
      let draft = file.draft
      guard try isSound || !file.files.exists(draft.path) else {
        throw CofferError(
          .damaged,
          "The store is damaged, so \(draft.path) is not replaced: it may have what is lost.",
          remedy: .repairFromArchive)
      }
      let size = try readBack(draft, for: store)
      try file.publish(mayReplace: isSound)
      return size
    }
  }

  /// Throws unless the disk has all of it. Returns its size.
  func readBack(_ draft: any DraftFile, for store: Store) throws -> Int {
    try draft.sync()
    let written = try draft.reopen()
    try ArchiveReader.readBack(written, store.monitor) { try key ?? store.archiveKey(salt: $0) }
    return try written.status().size
  }

  package func requireSound() throws {
    guard isSound else { throw Self.unsound }
  }

  static let unsound = CofferError(
    .damaged, "The store is damaged, and so the archive is too.", remedy: .repairAndBackUp)
}
