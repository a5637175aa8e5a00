import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSystem

/// One run of writing files out of a vault.
final class Extraction {
  private(set) var outcome = Outcome()
  private var plan: ExtractionPlan
  private let vault: Vault
  private let ifTaken: Extract.IfTaken
  /// Nil if the originals are wanted.
  private let remover: LocationRemover?
  private let reader: StreamReader
  private let meter: Meter
  /// It has only one batch under way.
  private let batchSize = 2 * draftBatchSize
  private var drafts: [(file: any DraftFile, size: Int)] = []
  /// The files that this run has made, which `replacing` does not extend to.
  private var written: Set<FileStatus.Identity> = []
  private var keptAllDates = true
  /// The copies that are not of their originals' formats, and the files that are all position.
  private var converted: [Name] = []
  private var leftOut: [Name] = []

  private var replacing: Bool { ifTaken == .replace }

  init(
    _ plan: ExtractionPlan, from vault: Vault, ifTaken: Extract.IfTaken, remover: LocationRemover?
  ) {
    self.plan = plan
    self.vault = vault
    (self.ifTaken, self.remover) = (ifTaken, remover)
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
    tell("Written in another format, since only so could the location be removed", of: converted)
    tell("Left out, since they say where something was", of: leftOut)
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
    if let remover {
      if let copy = try remover.copy(of: file, named: planned.name, at: planned.path, meter: meter)
      {
        return try write(copy, for: planned, dated: file.date)
      }
      let source = reader.source(of: file, at: planned.path, meter: nil)
      if try PositionFile.isOne(named: planned.name, size: file.stream.size, from: source) {
        return try leaveOut(planned)
      }
    }
    let content = ExtractedContent(size: file.stream.size) { [reader, meter] sink in
      try reading("'\(planned.path)'") { try reader.read(file, meter: meter, to: sink) }
    }
    try write(content, to: planned.destination, named: planned.name, dated: file.date)
  }

  private func write(_ copy: CleanCopy, for planned: ExtractionPlan.File, dated date: Instant)
    throws
  {
    var (name, destination) = (planned.name, planned.destination)
    if let ending = copy.ending {
      name = Name(name.bytes + ending.utf8)
      destination = plan.claim(name, in: destination.parent)
    }
    let content = ExtractedContent(size: copy.size) { [vault] sink in
      try copy.read(0..<copy.size) {
        try vault.monitor.cancellation.check()
        try sink($0)
      }
    }
    try write(content, to: destination, named: name, dated: date)
    outcome.withoutLocation += 1
    if copy.ending != nil { converted.append(name) }
  }

  private func leaveOut(_ planned: ExtractionPlan.File) throws {
    guard plan.files.count > 1 else {
      throw CofferError(
        .invalid,
        "'\(planned.path)' says where something was, so no copy was made. Its original can still be saved."
      )
    }
    leftOut.append(planned.name)
  }

  private func write(
    _ content: ExtractedContent, to first: FilePath, named name: Name, dated date: Instant
  )
    throws
  {
    var destination = first
    while !replacing, let status = try vault.files.status(of: destination, followingLinks: false) {
      if try content.isIn(destination, status, of: vault.files) {
        outcome.identical += 1
        return
      }
      guard ifTaken == .keepBoth else {
        throw CofferError(
          .conflict, "\(destination) is already there with other content.", remedy: .replaceOnDisk)
      }
      destination = plan.claim(name, in: destination.parent)
    }
    let draft = try vault.files.outputDraft(destination)
    try draft.expect(size: content.size)
    try content.read(draft.write)
    if try !draft.finish(timeIfAllowed: date) { keptAllDates = false }
    drafts.append((draft, content.size))
    if ifTaken == .keepBoth, destination.name != Array(name.bytes) { outcome.renamed += 1 }
  }

  private func tell(_ text: String, of names: [Name]) {
    guard !names.isEmpty else { return }
    let list = names.prefix(5).map { "'\($0.bytes.printable)'" }.joined(separator: ", ")
    vault.monitor.tell(
      Message("\(text): \(list)\(names.count > 5 ? " and \(names.count - 5) more" : "")."))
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
