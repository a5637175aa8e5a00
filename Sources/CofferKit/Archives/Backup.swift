import CofferCrypto
import CofferSync

/// An archive that has been written.
package struct Backup: Codable, Sendable {
  private enum CodingKeys: CodingKey { case isSound }

  /// Whether all of the vault went into it whole.
  package let isSound: Bool
  /// Lets a portable one be read back without the slow step. It stays in this process.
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
      try draft.sync()
      let written = try draft.reopen()
      try ArchiveReader.readBack(written, store.monitor) { try key ?? store.archiveKey(salt: $0) }
      try file.publish(mayReplace: isSound)
      return try written.status().size
    }
  }

  package func requireSound() throws {
    guard isSound else {
      throw CofferError(
        .damaged, "The store is damaged, and so the archive is too.", remedy: .repairAndBackUp)
    }
  }
}
