import CofferCatalog
import CofferLedger
import CofferSystem

/// Stores a stream that can be read only once. The same bytes at its path are left as they are.
package struct PutStream: UploadRequest, WireRequest {
  package static let name = "file.put-stream"
  package static let policy = Policy.use

  private let path: ItemPath
  private let keeping: Keeping
  /// By default the present one.
  private let date: Timestamp?
  private let ifTaken: Collision

  package init(
    at path: ItemPath, keeping: Keeping = .usual, date: Timestamp? = nil, ifTaken: Collision
  ) {
    self.path = path
    self.keeping = keeping
    self.date = date
    self.ifTaken = ifTaken
  }

  package func run(in vault: Vault, from source: Source) throws -> Outcome {
    try vault.catalog.holdingBlocks {
      let protection = try keeping.protection(in: vault)
      let (path, rival) = try vault.catalog.read { try place(in: $0, protection) }
      let contentWriter = ContentWriter(vault.catalog, total: nil)
      if ifTaken == .refuse, let rival {
        let stored = try vault.storage.open(rival).file(attachment: nil, at: path)
        let isSame = try reading("'\(path)'") {
          try vault.catalog.reader().matches(stored, source, meter: contentWriter.meter)
        }
        guard isSame else { throw CofferError.differs(path) }
        return Outcome(identical: 1)
      }

      let (file, isMedia) = try contentWriter.discardingOnError {
        try contentWriter.take(
          named: path.names.last, date: date?.instant ?? vault.now, for: protection.side,
          from: source)
      }
      let id = try contentWriter.commit { transaction in
        guard
          let entry = try transaction.save(
            file, at: path, replacing: rival?.id, keeping: protection)
        else {
          throw Snapshot.taken(path, byFolder: false)
        }
        return (entry.id, [file])
      }
      // The stream is stored and cannot be read again, so stopping now must not look like failure.
      do { try Thumbnailer(vault: vault).examineStored(isMedia ? [id] : []) } catch
        where CofferError(error).kind == .cancelled
      {}
      return Outcome(done: 1, bytes: file.stream.size)
    }
  }

  /// Its path as the vault spells it, and the file that is there.
  private func place(in snapshot: Snapshot, _ protection: Protection) throws -> (
    ItemPath, rival: Entry?
  ) {
    try path.validate()
    let path = snapshot.spelling(of: path)
    return (path, try snapshot.file(at: path, keeping: protection).found)
  }
}

extension PutStream {
  /// What to do if something else is at the path.
  package enum Collision: String, Codable {
    case refuse
    /// The old content stays in the file's history.
    case replace
  }
}
