import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferMedia
import CofferSystem
import Synchronization

/// One run of reading facts and making thumbnails, for files that are stored already. It commits as
/// it goes. Its user holds the blocks lock.
final class Examination {
  struct Subject {
    let id: Identifier
    let path: ItemPath
    /// All that it has had, the first one first.
    let names: [Name]
    let side: Side
    var file: StoredFile
  }

  private final class Flag: Sendable { let isSet = Atomic(false) }

  private typealias Done = (
    examiner: Examiner, subject: Subject, verdict: Result<Examiner.Verdict, any Error>
  )

  /// A commit is due after this many files, or this long.
  private static let checkpoint = (files: 5000, time: Duration.seconds(30))
  /// One more than the cores, so that none idles while a worker waits for its bytes.
  private static let width = min(coreCount + 1, 8)

  /// It counts the thumbnails made, and names the files that got none.
  private(set) var outcome = Outcome()
  private let vault: Vault
  private let settings: MediaWorker.Settings
  private let subjects: [Subject]
  private let meter: Meter
  private let contentWriter: ContentWriter
  private let isOver = Flag()
  private var examiners: [Examiner] = []
  private var examined: [Subject] = []
  private var lastCommit = SystemClock().uptime
  /// Why a kind of file could not be examined at all, which is no fault of any one file.
  private var outage: MediaWorker.Failure?

  init(_ subjects: [Subject], in vault: Vault) throws {
    self.vault = vault
    self.subjects = subjects
    settings = try vault.store.environment.workerSettings
    meter = Meter(vault.monitor, total: subjects.reduce(0) { $0 + $1.file.stream.size })
    contentWriter = ContentWriter(vault.catalog, total: nil)
  }

  func run() throws {
    do { try examineAll() } catch is Cancelled {
      try commit()
      throw Cancelled()
    } catch  where !CofferError(error).mayBeSaved {
      try contentWriter.discardingOnError { throw error }
    }
    try commit()
    if let outage { throw outage }
  }

  private func examineAll() throws {
    let pipeline = Pipeline<Done>(depth: Self.width)
    defer {
      isOver.isSet.store(true, ordering: .relaxed)
      pipeline.abandon()
      examiners = []
    }
    func collect() throws {
      if let done = try pipeline.next(until: vault.monitor.cancellation) { try take(done) }
    }
    for (index, subject) in subjects.enumerated() {
      if index >= Self.width { try collect() }
      // Without the worker for films there are still pictures to be done, but not the other way.
      if case .unavailable(_, .picture)? = outage { break }
      let examiner = examiners.popLast() ?? makeExaminer()
      try pipeline.submit {
        (
          examiner, subject,
          Result { try examiner.examine(subject.file, at: subject.path, names: subject.names) }
        )
      }
    }
    while !pipeline.isEmpty { try collect() }
  }

  private func makeExaminer() -> Examiner {
    let stop = Cancellation { [isOver] in isOver.isSet.load(ordering: .relaxed) }
    return Examiner(
      reader: vault.catalog.reader(), worker: MediaWorker(settings, until: stop), now: vault.now)
  }

  private func take(_ done: Done) throws {
    examiners.append(done.examiner)
    var subject = done.subject
    switch done.verdict {
    case .success(let verdict):
      if let thumbnail = verdict.thumbnail {
        subject.file.findings = verdict.findings
        try contentWriter.take(thumbnail: thumbnail, of: &subject.file, for: subject.side)
      } else if subject.file.thumbnail == nil {
        subject.file.findings = verdict.findings
        if let failure = verdict.failure { outcome.fail(subject.path, failure) }
      } else {
        // What an earlier edition could show, it still shows.
        subject.file.findings?.edition = verdict.findings.edition
      }
      examined.append(subject)
    case .failure(let error):
      if case MediaWorker.Failure.unavailable = error {
        outage = error as? MediaWorker.Failure
      } else {
        outcome.fail(subject.path, error)
      }
    }
    try meter.advance(by: subject.file.stream.size)
    if examined.count >= Self.checkpoint.files
      || SystemClock().uptime > lastCommit + Self.checkpoint.time
    {
      try commit()
    }
  }

  private func commit() throws {
    guard !examined.isEmpty else { return }
    outcome.done += try contentWriter.commit { transaction in
      var used: [StoredFile] = []
      for subject in examined {
        // It may have been moved, replaced or purged meanwhile.
        guard let old = try transaction.snapshot.tree.entries[subject.id]?.record,
          old.streams.contains(where: { $0.id == subject.file.stream.id })
        else { continue }
        var record = old
        record.annotate(subject.file)
        guard record != old else { continue }
        try transaction.save(record)
        if subject.file.facts != nil { used.append(subject.file) }
      }
      return (used.count { $0.thumbnail != nil }, used)
    }
    (examined, lastCommit) = ([], SystemClock().uptime)
  }
}

extension StreamReader {
  /// How the worker gets at a file.
  func source(of file: StoredFile, at path: ItemPath, meter: Meter?) -> MediaWorker.Source {
    { range, sink in
      try reading("'\(path)'") { try self.read(file, range: range, meter: meter, to: sink) }
    }
  }
}

extension Environment {
  var workerSettings: MediaWorker.Settings {
    get throws {
      try mediaWorker ?? MediaWorker.Settings(folder: CurrentProcess.sibling("coffer").parent)
    }
  }
}
