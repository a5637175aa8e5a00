import CofferSystem

/// Where a vault has copies, how fresh they are, and what is amiss with them.
public struct Copies: Equatable, Codable, Sendable {
  /// This device's automatic backups.
  public struct Schedule: Equatable, Codable, Sendable {
    package let path: FilePath
    public var folder: String { path.bytes.text }
    /// From one archive to the next.
    public let seconds: Int
    public let keep: Int
    /// How many archives of this vault and device the folder had after the last backup.
    public let archives: Int
    /// Nil if one is due now.
    public let next: Timestamp?

    package init(path: FilePath, seconds: Int, keep: Int, archives: Int, next: Timestamp?) {
      (self.path, self.seconds, self.keep) = (path, seconds, keep)
      (self.archives, self.next) = (archives, next)
    }
  }

  /// Something that the person should see to.
  public struct Concern: Equatable, Codable, Sendable, CustomStringConvertible {
    public enum Kind: String, Codable, Sendable {
      /// No remote or archive would outlive the store's disk.
      case onlyCopy
      case syncFailing, syncOverdue
      case backupFailing, backupOverdue
      /// An automatic backup is due, and its disk is not there.
      case backupWaiting
      /// The last backup was made before the password, the words or a recovery phrase changed.
      case earlierKeys
      /// A remote holds changes under an earlier key, which nobody has taken or given up.
      case changesOffered
      /// The store has new words, and a remote not yet.
      case formerWords
    }

    public let kind: Kind
    package let message: Message

    public var description: String { message.description }

    package init(_ kind: Kind, _ message: Message) { (self.kind, self.message) = (kind, message) }
  }

  public let remotes: [RemoteStatus]
  /// When a backup last ended well, made by hand or not.
  public package(set) var lastBackup: Timestamp?
  /// Its file, and that of the last one on another disk than the store's. A pipe has none.
  package var lastBackupPath: FilePath?
  package var lastBackupElsewhere: FilePath?
  /// Nil if automatic backups are off.
  public package(set) var schedule: Schedule?
  public package(set) var concerns: [Concern] = []
  package var remarks: [Message] = []

  package init(remotes: [RemoteStatus]) { self.remotes = remotes }

  /// When a sync with any remote last ended well, to within an hour.
  public var lastSync: Timestamp? { remotes.compactMap(\.lastSynced).max() }
  public var isOnlyCopy: Bool { concerns.contains { $0.kind == .onlyCopy } }
  /// What older automatic backups open with, and why one is kept beyond its turn.
  public var notes: [String] { remarks.map(\.description) }
}

/// An automatic backup that has been written and read back.
public struct WrittenBackup: Equatable, Codable, Sendable {
  package let path: FilePath
  public var file: String { path.bytes.text }
  /// In bytes.
  public let size: Int
  /// How many older archives were deleted after it.
  public let dropped: Int

  package init(file: FilePath, size: Int, dropped: Int) {
    (path, self.size, self.dropped) = (file, size, dropped)
  }
}
