import CofferCatalog
import CofferLedger
import CofferSystem

/// When backups of this store last ended well, whoever made them.
struct BackupLog: StoreState {
  struct Success: Equatable, Sendable {
    let time: Timestamp
    /// Nil for a pipe.
    let file: FilePath?
    let keys: ArchiveKeys
  }

  static let label = "backup-log"

  private(set) var last: Success?
  /// The last that would outlive the store's disk.
  private(set) var lastElsewhere: Success?

  mutating func note(_ success: Success, isElsewhere: Bool) {
    last = success
    if isElsewhere { lastElsewhere = success }
  }
}

extension BackupLog {
  init(in snapshot: Snapshot) throws { self = try snapshot.shared.state(Self.self) ?? BackupLog() }

  init(from reader: inout ByteReader) throws {
    self.init(last: try Success?(from: &reader), lastElsewhere: try Success?(from: &reader))
  }

  func write(to writer: inout ByteWriter) { writer.values(last, lastElsewhere) }
}

extension BackupLog.Success: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      time: try reader.value(), file: try FilePath?(from: &reader), keys: try reader.value())
  }

  func write(to writer: inout ByteWriter) { writer.values(time, file, keys) }
}
