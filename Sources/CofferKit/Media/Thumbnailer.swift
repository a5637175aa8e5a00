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
      let outcome = try examine(ids)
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

  private func examine(_ ids: [Identifier]) throws -> Outcome {
    let tree = try vault.catalog.read { $0.tree }
    let subjects = try ids.compactMap { tree.entries[$0] }.compactMap {
      try FileToExamine($0, in: tree, of: vault, if: ExaminationKind.facts.isDue)
    }
    let examination = try Examination(.facts, of: subjects, .stored, in: vault)
    try examination.run()
    return examination.outcome
  }
}
