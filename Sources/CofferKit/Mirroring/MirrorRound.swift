import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSync
import CofferSystem

/// Brings one mirror and the vault into step: it commits what the file brings, replaces the file, and
/// only then notes how both stand. Cut short anywhere, it can be run again.
struct MirrorRound {
  /// How often the file may change under it.
  private static let tries = 5
  /// After how many seconds entries that still wait for a sync are a problem.
  private static let longWait: Int64 = 86_400

  private let vault: Vault
  private let target: Name
  var patience = Patience.waits
  private(set) var report: MirrorReport
  /// The records that the file has changed.
  private var changed: Set<Identifier> = []
  private var waiting: [Identifier: Wait] = [:]
  /// The nodes that hold something which the vault has not taken in, and the entries among them.
  private var untaken: (nodes: Set<Identifier>, entries: [Identifier]) = ([], [])
  private var stop: Cancellation { vault.monitor.cancellation }

  init(of target: Name, in vault: Vault) {
    (self.vault, self.target, report) = (vault, target, MirrorReport(target: target))
  }

  init(continuing report: MirrorReport, in vault: Vault) {
    (self.vault, target, self.report) = (vault, report.target, report)
    (self.report.isDone, self.report.problems) = (false, [])
  }

  /// What goes wrong is in the report.
  mutating func run() throws {
    do {
      for _ in 0..<Self.tries where !report.isDone { report.isDone = try attempt() }
      guard report.isDone else {
        throw CofferError(.failed, "It keeps changing while it is read.", remedy: .repeatRequest)
      }
    } catch  where CofferError(error).kind != .cancelled {
      report.problems.append(CofferError(error).keepingOutOfStep(target))
    }
    // The report has them in any case, and its first may be that nothing can be written.
    try? remember(report.problems.prefix(MirrorProblem.limit).map(MirrorProblem.init))
  }

  func tellOfUntrustedChanges() throws {
    let paths = try vault.catalog.read { snapshot in
      changed.compactMap { snapshot.tree.entries[$0] }.filter { !$0.isFolder }
        .map { "'\(snapshot.exactPath(of: $0))'" }.sorted()
    }
    guard !paths.isEmpty else { return }
    vault.monitor.tell(
      "These were changed in the file while a lost device could open it, so look at their histories: \(paths.joined(separator: ", "))."
    )
  }

  /// Writes only if that is news.
  private func remember(_ problems: [MirrorProblem]) throws {
    let isNews = try vault.catalog.read { snapshot in
      let mirror = try snapshot.mirror(at: target)
      return try mirror.problems != problems && !mirror.isSuspended(in: snapshot)
    }
    guard isNews else { return }
    try vault.catalog.write { transaction in
      var mirror = try transaction.snapshot.mirror(at: target)
      mirror.problems = problems
      try transaction.save(mirror)
    }
  }

  /// False if the file has to be read again.
  private mutating func attempt() throws -> Bool {
    let (mirror, secrets, scope) = try vault.catalog.read { snapshot in
      try snapshot.requireComplete(to: "write a mirror")
      // The device that has replaced the key may have suspended the mirror too.
      guard try !snapshot.shared.isOutdated else { throw CofferError.outdated }
      let mirror = try snapshot.mirror(at: target)
      guard try !mirror.isSuspended(in: snapshot) else { throw CofferError.mirrorSuspended }
      try mirror.requireNoRival(in: snapshot)
      let secrets = try mirror.secrets(in: snapshot.keyring)
      guard try snapshot.shared.settings?[secrets[0].retirement(from: mirror.share.database)] == nil
      else {
        throw CofferError(
          .wrongPassword, "Another of your devices has given up the password that this one has.",
          remedy: .followMirrorPassword)
      }
      return (mirror, secrets, MirrorScope(of: mirror.share.folder, in: snapshot).digest)
    }
    var reading = try MirrorReading(
      mirror, file: mirror.file(of: vault), secrets: secrets, until: stop)
    if reading.digest == mirror.seenFile, scope == mirror.seenScope,
      reading.copyMarks == mirror.seenCopies, secrets.count == 1
    {
      return true
    }
    let document = try reading.document(at: vault.now, telling: vault.monitor)
    let outflow: Outflow
    do {
      let copies = try reading.copies(telling: vault.monitor)
      outflow = try exchange(with: document, copies.map(\.document), of: mirror)
      for copy in copies {
        try reading.settle(copy, beside: document, untaken: untaken.nodes, telling: vault.monitor)
      }
    } catch  where secrets.count > 1 && document.isChanged {
      // A new password shuts someone out, and must not wait for whatever has failed.
      report.isWritten = try reading.replace(by: document)
      throw error
    }
    if outflow.document.isChanged {
      guard try reading.replace(by: outflow.document) else { return false }
      report.isWritten = true
    }
    report.problems += outflow.failures
    report.withLargeAttachments = outflow.withLargeAttachments
    if outflow.scope.roots.isEmpty { report.problems.append(report.whyItIsEmpty) }
    if patience == .takesIn && !waiting.isEmpty
      || waiting.values.contains(where: {
        abs(vault.now.seconds - $0.since.seconds) >= Self.longWait
      })
    {
      report.problems.append(report.whyItWaits.keepingOutOfStep(target))
    }
    // An entry that refers to one which has just been written has changed with it.
    let isSettled = !outflow.document.isChanged || !outflow.document.hasReferences
    try finish(
      mirror, secret: secrets[0], reading, outflow,
      isWhole: isSettled && report.problems.isEmpty && report.waiting == 0)
    return isSettled
  }

  /// Commits what the file brings, and works out what it is to become.
  private mutating func exchange(
    with document: KeePassDocument, _ copies: [KeePassDocument], of mirror: Mirror
  ) throws -> Outflow {
    try vault.catalog.holdingBlocks {
      let (intake, snapshot) = try takeIn(document, copies, of: mirror)
      changed.formUnion(intake.changed.union(intake.salvaged))
      let entries = ([document] + copies).flatMap { document in
        intake.untaken.compactMap { document.nodes[$0] }.filter { !$0.isGroup }
      }
      waiting = intake.waiting.waits(at: vault.now)
      untaken = (intake.untaken, Set(entries.map(\.uuid)).sorted())
      try report.add(intake, in: snapshot, naming: [document] + copies)
      var outflow = Outflow(
        to: document, of: mirror.share, after: intake, bases: try snapshot.bases(of: mirror),
        in: snapshot, vault.catalog.reader(), at: vault.now)
      try outflow.run(until: stop)
      return outflow
    }
  }

  /// Returns the vault as that leaves it.
  private func takeIn(_ document: KeePassDocument, _ copies: [KeePassDocument], of mirror: Mirror)
    throws -> (Intake, Snapshot)
  {
    let (attachments, writer) = (IncomingAttachments(), ContentWriter(vault.catalog, total: nil))
    func run() throws -> (Intake, Snapshot) {
      var done: Intake?
      let snapshot = try writer.commit { transaction in
        attachments.used = []
        var intake = try Intake(
          of: mirror, in: transaction.snapshot, attachments, vault.catalog.reader(),
          patience)
        try intake.take(document, copies: copies, into: &transaction, until: stop)
        done = intake
        return (transaction.snapshot, attachments.used)
      }
      guard let done else { throw CofferError.changedMeanwhile }
      return (done, snapshot)
    }
    while true {
      do { return try run() } catch  where attachments.isLacking {
        try writer.discardingOnError { try attachments.store(with: writer, at: vault.now) }
      }
    }
  }

  /// - Parameter isWhole: If not, what is left is tried, and told of, in the next round too.
  private func finish(
    _ mirror: Mirror, secret: MirrorSecret, _ reading: MirrorReading, _ outflow: Outflow,
    isWhole: Bool
  ) throws {
    try reading.removeDrafts()
    try vault.catalog.write { transaction in
      guard var now = try transaction.snapshot.mirrors.first(where: { $0.id == mirror.id }),
        now.hasSecrets(of: mirror)
      else { return }
      if reading.secrets.count > 1 {
        try now.setSecrets([secret], in: transaction.snapshot.keyring)
      }
      (now.synced, now.seenFile) = (transaction.now, reading.digest)
      now.seenScope = isWhole ? outflow.scope.digest : .zero
      (now.waiting, now.untaken, now.unspentCopies) = (
        waiting, untaken.entries, reading.unspentCopies
      )
      if isWhole { now.seenCopies = reading.copyMarks }
      try transaction.save(now)
      try transaction.setBases(outflow.bases, of: now)
    }
  }
}

extension CofferError {
  static let mirrorSuspended = CofferError(
    .locked, "It is suspended, since a lost device may know its password.",
    remedy: .giveMirrorPassword)

  func keepingOutOfStep(_ mirror: Name) -> CofferError {
    introduced(by: "The mirror \(mirror.bytes.printable) is not in step.")
  }
}
