import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSystem

/// One run of writing files out of a vault.
final class Extraction {
  private(set) var outcome = Outcome()
  private let plan: ExtractionPlan
  private let vault: Vault
  private let replacing: Bool
  private let reader: StreamReader
  private let meter: Meter
  /// It has only one batch under way.
  private let batchSize = 2 * draftBatchSize
  private var drafts: [(file: any DraftFile, size: Int)] = []
  /// The files that this run has made, which `replacing` does not extend to.
  private var written: Set<FileStatus.Identity> = []
  private var keptAllDates = true

  init(_ plan: ExtractionPlan, from vault: Vault, replacing: Bool) {
    self.plan = plan
    self.vault = vault
    self.replacing = replacing
    reader = vault.catalog.reader()
    meter = Meter(vault.monitor, total: plan.size)
  }

  func run() throws {
    let files = vault.files
    try files.makeFolders(plan.base)
    var open: Set<FilePath> = [plan.base.appending("x").parent]
    var made: [(path: FilePath, date: Instant?)] = []
    for folder in plan.folders where open.contains(folder.path.parent) {
      try carryingOn(past: folder.path) {
        if try files.makeFolder(folder.path) {
          made.append(folder)
        } else if try files.status(of: folder.path, followingLinks: false)?.kind != .folder {
          // Following a link that is already there could lead anywhere.
          throw CofferError(
            .conflict,
            "\(folder.path) is in the way of a folder, which was left out. Move it, or extract elsewhere."
          )
        }
        open.insert(folder.path)
      }
    }
    for folder in open.subtracting(made.map(\.path)) { files.removeAbandonedDrafts(in: folder) }
    for folder in Set(made.map(\.path.parent)) { try files.syncFolder(folder) }
    do {
      for file in plan.files where open.contains(file.destination.parent) {
        try carryingOn(past: file.path) { try write(file) }
        if drafts.count >= batchSize { try publish() }
      }
    } catch {
      try publish()
      throw error
    }
    try publish()
    for case (let path, let date?) in made {
      try carryingOn(past: path) { try setDate(ofFolder: path, to: date) }
    }
    if !keptAllDates {
      vault.monitor.tell(
        "That disk does not let you set dates, so what was extracted is dated today.")
    }
    if !plan.isComplete {
      outcome.fail("catalog", CofferError.incompleteCatalog)
    }
  }

  /// Notes a failure that concerns one file. One that would meet every other file too is thrown.
  private func carryingOn(past subject: some CustomStringConvertible, _ body: () throws -> Void)
    throws
  {
    do { try body() } catch
      where !(error is Cancelled) && (error as? SystemError)?.isOutOfSpace != true
    {
      outcome.fail(subject, error)
    }
  }

  private func setDate(ofFolder path: FilePath, to date: Instant) throws {
    do {
      try vault.files.setTime(of: path, to: date)
    } catch let error as SystemError where error.isNotAllowed {
      keptAllDates = false
    }
  }

  private func write(_ planned: ExtractionPlan.File) throws {
    try vault.monitor.cancellation.check()
    let file = try vault.storage.open(planned.entry).file(
      attachment: planned.attachment, at: planned.path)
    try reading("'\(planned.path)'") {
      if !replacing,
        let status = try vault.files.status(of: planned.destination, followingLinks: false)
      {
        guard status.kind == .file, status.size == file.stream.size,
          try reader.matches(
            file, SourceFile(planned.destination, in: vault.files).read, meter: meter)
        else {
          throw CofferError(
            .conflict, "\(planned.destination) is already there with other content.",
            remedy: .replaceOnDisk)
        }
        outcome.identical += 1
        return
      }
      let draft = try vault.files.outputDraft(planned.destination)
      try draft.expect(size: file.stream.size)
      try reader.read(file, meter: meter, to: draft.write)
      if try !draft.finish(timeIfAllowed: file.date) { keptAllDates = false }
      drafts.append((draft, file.stream.size))
    }
  }

  private func publish() throws {
    var batch = drafts
    drafts = []
    var noted = 0
    // Only the disk knows which names it takes for one, so it is asked each time one is taken.
    func noteWritten(before end: Int) throws {
      while replacing && noted < end {
        if let identity = try identity(of: batch[noted].file) { written.insert(identity) }
        noted += 1
      }
    }
    try vault.files.publish(batch.map(\.file)) { draft, error in
      guard let index = batch.firstIndex(where: { $0.file === draft }) else { throw error }
      do {
        guard replacing, (error as? SystemError)?.isTaken == true else { throw error }
        try noteWritten(before: index)
        try replace(with: draft)
      } catch {
        batch.remove(at: index)
        outcome.fail(draft.path, error)
      }
    }
    outcome.done += batch.count
    outcome.bytes += batch.reduce(0) { $0 + $1.size }
    try noteWritten(before: batch.count)
  }

  private func replace(with draft: any DraftFile) throws {
    guard try identity(of: draft).map(written.contains) != true else {
      throw CofferError(
        .conflict,
        "This disk takes \(draft.path) for the name of another file that was just extracted, as those that ignore case do. Extract this one by itself, into another folder."
      )
    }
    try draft.name(replacing: true)
  }

  private func identity(of draft: any DraftFile) throws -> FileStatus.Identity? {
    try vault.files.status(of: draft.path, followingLinks: false)?.identity
  }
}
