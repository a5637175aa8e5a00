import CofferSync
import CofferSystem

/// Does ``WriteArchive`` into a file, reads that back, and notes the backup. An agent does all of it,
/// since reading back takes a key that its clients must not have.
package struct SaveArchive: VaultRequest, WireRequest {
  package struct Saved: Codable, Sendable {
    package let backup: Backup
    /// In bytes.
    package let size: Int
  }

  package static let name = "archive.save"
  package static let policy = Policy.use

  private var path: FilePath
  private let withDeviceOnly: Bool
  private let replacing: Bool

  package init(as path: FilePath, withDeviceOnly: Bool = false, replacing: Bool = false) {
    (self.path, self.withDeviceOnly, self.replacing) = (path, withDeviceOnly, replacing)
  }

  package func run(in vault: Vault) throws -> Saved {
    let file = try OutputFile(path, replacing: replacing, in: vault.files)
    let backup = try WriteArchive(withDeviceOnly: withDeviceOnly)
      .run(in: vault, to: ArchiveSink(file.draft).write)
    let size = try backup.keep(in: file, for: vault.watchedStore)
    try NoteBackup(backup, at: path).run(in: vault)
    return Saved(backup: backup, size: size)
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    path = try resolve(path)
  }
}

extension Vault {
  /// Its store, followed by the same monitor.
  var watchedStore: Store {
    var store = store
    store.monitor = monitor
    return store
  }
}
