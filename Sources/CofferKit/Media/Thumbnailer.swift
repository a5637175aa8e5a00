import CofferCatalog
import CofferCrypto
import CofferLedger

/// Reads the facts and makes the thumbnails of stored files. Its user holds the blocks lock.
struct Thumbnailer {
  let vault: Vault

  /// Examines files that have just been stored. They are safe already, so what goes wrong here is
  /// only worth a notice.
  func examineStored(_ ids: [Identifier]) throws {
    guard !ids.isEmpty else { return }
    do {
      let outcome = try examine(again: false) { tree in ids.compactMap { tree.entries[$0] } }
      for failure in outcome.failures {
        vault.monitor.tell(
          Message("'\(failure.subject)' is stored, but has no thumbnail.", because: failure.error))
      }
    } catch  where CofferError(error).kind != .cancelled {
      vault.monitor.tell(
        Message("The files are stored, but not all have thumbnails.", because: error).adding(
          remedy: .makeThumbnails))
    }
  }

  /// Forgets notes, and examines their items anew.
  func remakeThumbnails(of notes: [Identifier: [MediaNote]]) throws {
    guard !notes.isEmpty else { return }
    try ContentWriter(vault.catalog, total: nil).commit { transaction in
      for (id, notes) in notes {
        guard var record = try transaction.snapshot.tree.entries[id]?.record else { continue }
        for note in notes { record.forget(note) }
        try transaction.save(record)
      }
      return ((), [])
    }
    try examineStored(Array(notes.keys))
  }

  func examine(again: Bool, _ choose: (Tree) -> [Entry]) throws -> Outcome {
    let tree = try vault.catalog.read { $0.tree }
    let subjects = try choose(tree).compactMap { entry -> Examination.Subject? in
      guard tree.isLive(entry) else { return nil }
      let open = try vault.storage.open(entry)
      guard let content = open.record.content else { return nil }
      if let note = open.record.note(on: content.stream) {
        guard note.findings.isOutdated || again && note.thumbnail == nil else { return nil }
      }
      let titles = open.record.edits.flatMap(\.values).filter { $0.field == Field.title }
      let path = tree.path(of: entry)
      return Examination.Subject(
        id: entry.id, path: path, names: titles.map { Name($0.data) } + [entry.title],
        side: tree.protection(of: entry.id).side,
        file: try open.file(attachment: nil, at: path))
    }
    // Files of one time are seen together, so their thumbnails should lie together.
    let examination = try Examination(subjects.sorted { $0.file.date > $1.file.date }, in: vault)
    try examination.run()
    return examination.outcome
  }
}
