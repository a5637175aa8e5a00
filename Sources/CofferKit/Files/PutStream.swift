import CofferCatalog
import CofferLedger
import CofferMedia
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
      let (path, rivals) = try vault.catalog.read { try place(in: $0, protection) }
      let contentWriter = ContentWriter(vault.catalog, total: nil)
      func matches(_ entry: Entry, _ source: Source) throws -> Bool {
        let stored = try vault.storage.open(entry).file(attachment: nil, at: path)
        return try reading("'\(path)'") {
          try vault.catalog.reader().matches(stored, source, meter: contentWriter.meter)
        }
      }
      if ifTaken == .refuse, let rival = rivals.first {
        guard try matches(rival, source) else { throw CofferError.differs(path) }
        return Outcome(identical: 1)
      }

      let (file, isMedia) = try contentWriter.discardingOnError {
        try take(source, into: contentWriter, for: protection.side, at: vault.now)
      }
      if ifTaken == .keepBoth, !rivals.isEmpty {
        let isThere = try contentWriter.discardingOnError {
          try contentWriter.finish()
          return try rivals.contains { rival in
            // One that is damaged is no copy.
            do { return try matches(rival, vault.catalog.reader().content(of: file)) } catch let
              error as CofferError where error.kind == .damaged
            { return false }
          }
        }
        if isThere {
          contentWriter.discard()
          return Outcome(identical: 1)
        }
      }

      let (id, target) = try contentWriter.commit { transaction in
        let target =
          ifTaken == .keepBoth ? transaction.snapshot.freePath(like: path, isFile: true) : path
        let replaced = ifTaken == .replace ? rivals.first?.id : nil
        guard
          let entry = try transaction.save(
            file, at: target, replacing: replaced, keeping: protection)
        else {
          throw Snapshot.taken(target, byFolder: false)
        }
        return ((entry.id, target), [file])
      }
      // The stream is stored and cannot be read again, so stopping now must not look like failure.
      do { try Thumbnailer(vault: vault).examineStored(isMedia ? [id] : []) } catch
        where CofferError(error).kind == .cancelled
      {}
      var outcome = Outcome(done: 1, bytes: file.stream.size)
      outcome.renamed = target == path ? 0 : 1
      return outcome
    }
  }

  /// Its path as the vault spells it, and the files that may be the same.
  private func place(in snapshot: Snapshot, _ protection: Protection) throws -> (
    ItemPath, rivals: [Entry]
  ) {
    try path.validate()
    let path = snapshot.spelling(of: path)
    guard ifTaken == .keepBoth else {
      return (path, try snapshot.file(at: path, keeping: protection).found.map { [$0] } ?? [])
    }
    _ = try snapshot.place(path, .exact)
    let taken = (1...).lazy.map { snapshot.entries(at: path.numbered($0, isFile: true)) }.prefix {
      !$0.isEmpty
    }
    return (
      path,
      taken.joined().filter {
        $0.type == .file && snapshot.tree.protection(of: $0.id).keeping == protection.keeping
      }
    )
  }

  private func take(
    _ source: Source, into contentWriter: ContentWriter, for side: Side, at now: Instant
  ) throws -> (StoredFile, isMedia: Bool) {
    var isMedia: Bool?
    let file = try contentWriter.take(date: date?.instant ?? now, for: side) { buffer, range in
      let count = try source(&buffer, range)
      isMedia = isMedia ?? (MediaFormat(startingWith: buffer[range].prefix(count)) != nil)
      return count
    }
    return (file, isMedia == true || MediaFormat.isLikely(named: path.names.last?.bytes ?? []))
  }
}

extension PutStream {
  /// What to do if something else is at the path.
  package enum Collision: String, Codable {
    case refuse
    /// The old content stays in the file's history.
    case replace
    /// The new file gets a number.
    case keepBoth
  }
}
