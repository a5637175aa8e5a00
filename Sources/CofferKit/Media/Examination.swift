import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferMedia
import CofferSystem
import Synchronization

/// One run of examining files that are stored already. It commits as it goes.
final class Examination {
  enum Occasion {
    /// They have just been stored, by someone who still holds the blocks lock.
    case stored
    case asked
    /// The agent catches up: one file at a time, at low priority, and with one commit at the end.
    ///
    /// - Parameters:
    ///   - budget: After so long it starts no further file.
    ///   - interruption: Ends it early, with what is done committed.
    case unasked(budget: Duration, interruption: Cancellation)
  }

  private final class Flag: Sendable { let isSet = Atomic(false) }

  private typealias Done = (
    examiner: Examiner, subject: FileToExamine, verdict: Result<Examiner.Verdict, any Error>
  )

  /// A commit is due after this many files or bytes, or for someone who waits, after this long.
  private static let checkpoint = (files: 5000, bytes: 32 << 20, time: Duration.seconds(30))

  /// It counts the files that got a thumbnail or words, and names those that failed.
  private(set) var outcome = Outcome()
  /// The contents that have had their turn, whatever came of it.
  private(set) var settled: [Identifier] = []
  private let vault: Vault
  private let kind: ExaminationKind
  private let occasion: Occasion
  private let settings: MediaWorker.Settings
  private let subjects: [FileToExamine]
  private let meter: Meter
  private let isOver = Flag()
  private var examiners: [Examiner] = []
  private var notes: [NoteWriter.Note] = []
  private var notesSize = 0
  private var lastCommit = SystemClock().uptime
  /// Why a kind of file could not be examined at all, which is no fault of any one file.
  private var outage: MediaWorker.Failure?

  init(_ kind: ExaminationKind, of subjects: [FileToExamine], _ occasion: Occasion, in vault: Vault)
    throws
  {
    (self.vault, self.kind, self.occasion) = (vault, kind, occasion)
    // Files of one time are seen together, so their thumbnails should lie together.
    self.subjects = subjects.sorted { $0.file.date > $1.file.date }
    let usual = try vault.store.environment.workerSettings
    settings = if case .unasked = occasion { usual.yielding } else { usual }
    meter = Meter(vault.monitor, total: subjects.reduce(0) { $0 + $1.file.stream.size })
  }

  func run() throws {
    do { try examineAll() } catch is Cancelled {
      // A lock does not wait for a commit that nobody has asked for.
      if isUnasked { try vault.monitor.cancellation.check() }
      try commit()
      if isUnasked { return }
      throw Cancelled()
    }
    try commit()
    if let outage { throw outage }
  }

  private var isUnasked: Bool { if case .unasked = occasion { true } else { false } }

  /// One more than the cores, so that none idles while a worker waits for its bytes.
  private var width: Int { isUnasked ? 1 : min(coreCount + 1, 8) }

  private func examineAll() throws {
    let pipeline = Pipeline<Done>(depth: width)
    defer {
      isOver.isSet.store(true, ordering: .relaxed)
      pipeline.abandon()
      examiners = []
    }
    var (stop, deadline) = (vault.monitor.cancellation, Deadline?.none)
    if case .unasked(let budget, let interruption) = occasion {
      (stop, deadline) = (interruption, Deadline(in: budget))
    }
    func collect() throws {
      if let done = try pipeline.next(until: stop) { try take(done) }
      try stop.check()
    }
    for (index, subject) in subjects.enumerated() {
      if index >= width { try collect() }
      // Without the worker for films there are still pictures to be done, but not the other way.
      if case .unavailable(_, let program)? = outage, program != .film { break }
      if deadline?.hasPassed == true { break }
      let examiner = examiners.popLast() ?? makeExaminer()
      try pipeline.submit { [kind] in
        (examiner, subject, Result { try examiner.examine(kind, of: subject) })
      }
    }
    while !pipeline.isEmpty { try collect() }
  }

  private func makeExaminer() -> Examiner {
    var catalog = vault.catalog
    catalog.monitor = Monitor(
      tell: { _ in }, isCancelled: { [isOver] in isOver.isSet.load(ordering: .relaxed) })
    let access: FileAccess =
      if case .stored = occasion { .underLock(catalog.reader()) } else { .byTurns(catalog) }
    let worker = MediaWorker(settings, until: catalog.monitor.cancellation)
    return Examiner(access: access, worker: worker, now: vault.now)
  }

  private func take(_ done: Done) throws {
    examiners.append(done.examiner)
    let subject = done.subject
    switch done.verdict {
    case .success(let verdict):
      if let failure = verdict.failure { outcome.fail(subject.path, failure) }
      notes.append(.init(subject: subject, findings: verdict.findings, derived: verdict.derived))
      notesSize += verdict.derived?.count ?? 0
    case .failure(let error as CofferError) where error.reason == .changedMeanwhile: break
    case .failure(let error):
      settled.append(subject.file.stream.id)
      if case MediaWorker.Failure.unavailable = error {
        outage = error as? MediaWorker.Failure
      } else {
        outcome.fail(subject.path, error)
      }
    }
    try meter.advance(by: subject.file.stream.size)
    let isLate = !isUnasked && SystemClock().uptime > lastCommit + Self.checkpoint.time
    if isLate || notes.count >= Self.checkpoint.files || notesSize >= Self.checkpoint.bytes {
      try commit()
    }
  }

  private func commit() throws {
    guard !notes.isEmpty else { return }
    let writer = NoteWriter(catalog: vault.catalog)
    if isUnasked { try writer.requireRoom(for: notes) }
    let written =
      if case .stored = occasion { try writer.write(notes) } else {
        try vault.catalog.holdingBlocks { try writer.write(notes) }
      }
    outcome.done += written.count { $0.derived != nil }
    settled += written.map(\.subject.file.stream.id)
    (notes, notesSize, lastCommit) = ([], 0, SystemClock().uptime)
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
  /// Whether the optional worker for text is installed.
  var readsText: Bool {
    (try? DiskFiles().exists(WorkerProgram.text.path(in: workerSettings.folder))) == true
  }
}
