import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// Asks the workers what one file after another is, and what it says.
///
/// It is `Sendable` because it is handed to a job and not touched until the job returns it.
final class Examiner: @unchecked Sendable {
  struct Verdict {
    var findings: Findings
    /// A new thumbnail and words, end to end. With nil the file keeps those that it has.
    var derived: [UInt8]?
    /// Why a picture or a film cannot be shown, or a text cannot be read.
    var failure: MediaWorker.Failure?
  }

  private let access: FileAccess
  private let worker: MediaWorker
  private let now: Instant

  init(access: FileAccess, worker: MediaWorker, now: Instant) {
    (self.access, self.worker, self.now) = (access, worker, now)
  }

  func examine(_ kind: ExaminationKind, of subject: FileToExamine) throws -> Verdict {
    switch kind {
    case .facts: try carryingOver(from: subject, to: facts(of: subject))
    case .text: try text(of: subject)
    }
  }

  private func head(of subject: FileToExamine) throws -> [UInt8] {
    var head: [UInt8] = []
    try access.source(of: subject)(0..<TextJob.signatureSize) { head += $0 }
    return head
  }

  // MARK: Text

  private func text(of subject: FileToExamine) throws -> Verdict {
    var findings = subject.file.findings ?? Findings(nil)
    let (size, source) = (subject.file.stream.size, access.source(of: subject))
    var words: [UInt8] = []
    var failure: MediaWorker.Failure?
    do {
      if let facts = findings.facts {
        words = try worker.words(inPicture: facts, turn: subject.turn, size: size, from: source)
      } else if TextJob.isPDF(startingWith: try head(of: subject)) {
        words = try worker.words(inPDFOfSize: size, from: source)
      }
    } catch MediaWorker.Failure.refused {
      failure = .refused
    } catch let setback as MediaWorker.Failure where setback == .crashed || setback == .stalled {
      findings.setbacks += 1
      return Verdict(findings: findings, failure: setback)
    }
    (findings.textSize, findings.setbacks) = (words.count, 0)
    guard !words.isEmpty else { return Verdict(findings: findings, failure: failure) }
    guard let thumbnail = try access.derived(from: subject) else {
      throw CofferError(.damaged, .damaged(subject: "Its thumbnail"), remedy: .verify)
    }
    return Verdict(findings: findings, derived: thumbnail + words)
  }

  // MARK: Facts

  /// Keeps the words that have been read, and what an earlier edition could show.
  private func carryingOver(from subject: FileToExamine, to found: Verdict) throws -> Verdict {
    let (old, hadThumbnail) = (subject.file.findings, subject.file.thumbnailSize > 0)
    var verdict = found
    if let thumbnail = found.derived {
      if hadThumbnail, let size = old?.textSize, let derived = try access.derived(from: subject) {
        (verdict.derived, verdict.findings.textSize) = (thumbnail + derived.suffix(size), size)
      }
    } else if hadThumbnail, let old {
      verdict = Verdict(findings: old)
      verdict.findings.edition = max(old.edition, found.findings.edition)
    } else {
      verdict.findings.textSize = old?.textSize ?? found.findings.textSize
    }
    verdict.findings.setbacks = found.findings.isOutdated ? (old?.setbacks ?? 0) + 1 : 0
    return verdict
  }

  private func facts(of subject: FileToExamine) throws -> Verdict {
    let head = try head(of: subject)
    let names = subject.names
    var verdict = try ask(
      announced: MediaFormat(startingWith: head[...]),
      named: names.last.flatMap { MediaFormat(namedBy: $0.bytes) }, size: subject.file.stream.size,
      access.source(of: subject))
    // This spares most files a second turn.
    if verdict.findings.facts == nil, !TextJob.isPDF(startingWith: head) {
      verdict.findings.textSize = 0
    }
    if let found = verdict.findings.facts?.dating ?? nil, found.source < .name { return verdict }
    let named = names.lazy.compactMap { CaptureTime(inName: $0.bytes, notAfter: self.now) }.first
    if let named { verdict.findings.facts?.dating = Dating(named, from: .name) }
    return verdict
  }

  private func ask(
    announced: MediaFormat?, named: MediaFormat?, size: Int, _ source: MediaWorker.Source
  ) throws -> Verdict {
    let guess = announced ?? named
    func unshown(_ format: MediaFormat?, _ failure: MediaWorker.Failure) -> Verdict {
      // A crash or a delay may be the machine's fault, so it is tried again.
      let edition = failure == .refused ? Findings.presentEdition : 0
      return Verdict(
        findings: Findings(format.map { MediaFacts(format: $0) }, edition: edition),
        failure: format == nil ? nil : failure)
    }
    for kind: MediaFormat.Kind in guess?.kind == .film ? [.film, .picture] : [.picture, .film] {
      do {
        guard let found = try worker.examine(as: kind, size: size, from: source) else { continue }
        return Verdict(
          findings: Findings(found.facts), derived: found.thumbnail,
          failure: found.thumbnail == nil ? .refused : nil)
      } catch let failure as MediaWorker.Failure {
        if case .unavailable = failure { throw failure }
        return unshown(guess, failure)
      }
    }
    // A recording starts as a film does, so here only the name counts.
    return unshown(named, .refused)
  }
}
