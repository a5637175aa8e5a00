import CofferCatalog
import CofferLedger
import CofferMedia

/// Commits what has been found out about files. Its user holds the blocks lock.
struct NoteWriter {
  struct Note: Sendable {
    let subject: FileToExamine
    let findings: Findings
    /// A new thumbnail and words, end to end. With nil it keeps those that it has.
    let derived: [UInt8]?
  }

  /// About what a note adds to the catalog.
  private static let noteSize = 200

  let catalog: Catalog

  /// Throws if the notes would leave a discreet vault poorly hidden.
  func requireRoom(for notes: [Note]) throws {
    try ContentWriter(catalog, total: nil).requireRoom(
      for: notes.reduce(1) { $0 + Self.noteSize + ($1.derived?.count ?? 0) })
  }

  /// - Returns: The notes whose files still stood as they were when they were examined.
  func write(_ notes: [Note]) throws -> [Note] {
    let contentWriter = ContentWriter(catalog, total: nil)
    let files = try contentWriter.discardingOnError {
      try notes.map { note in
        var file = note.subject.file
        file.findings = note.findings
        if let derived = note.derived {
          try contentWriter.take(derived: derived, of: &file, for: note.subject.side)
        }
        return file
      }
    }
    return try contentWriter.commit { transaction in
      var (written, used) = ([Note](), [StoredFile]())
      for (note, file) in zip(notes, files) {
        guard let old = try note.subject.record(in: transaction.snapshot.tree) else { continue }
        written.append(note)
        var record = old
        record.annotate(file)
        guard record != old else { continue }
        try transaction.save(record)
        if note.derived != nil { used.append(file) }
      }
      return (written, used)
    }
  }
}
