import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// Asks the workers what one file after another is.
///
/// It is `Sendable` because it is handed to a job and not touched until the job returns it.
final class Examiner: @unchecked Sendable {
  struct Verdict {
    var findings: Findings
    /// Nil unless it can be shown.
    var thumbnail: [UInt8]?
    /// Why a picture or a film cannot be shown.
    var failure: MediaWorker.Failure?
  }

  private let reader: StreamReader
  private let worker: MediaWorker
  private let now: Instant

  init(reader: StreamReader, worker: MediaWorker, now: Instant) {
    (self.reader, self.worker, self.now) = (reader, worker, now)
  }

  /// - Parameter names: All that the file has had, the first one first.
  func examine(_ file: StoredFile, at path: ItemPath, names: [Name]) throws -> Verdict {
    let source = reader.source(of: file, at: path, meter: nil)
    var head: [UInt8] = []
    try source(0..<MediaFormat.signatureSize) { head += $0 }
    var verdict = try ask(
      announced: MediaFormat(startingWith: head[...]),
      named: names.last.flatMap { MediaFormat(namedBy: $0.bytes) }, size: file.stream.size, source)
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
          findings: Findings(found.facts), thumbnail: found.thumbnail,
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
