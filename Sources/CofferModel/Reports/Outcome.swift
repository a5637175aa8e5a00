import CofferSystem

/// What came of work on many files, where one that fails does not stop the rest.
public struct Outcome: Equatable, Codable, Sendable {
  public struct Failure: Equatable, Codable, Sendable {
    /// The file or the item, as it is safe to print.
    public let subject: String
    public let error: CofferError
  }

  /// How many files were stored, or written out.
  public package(set) var done = 0
  /// Their size in all.
  public package(set) var bytes = 0
  /// How many were there already, with the same bytes.
  public package(set) var identical = 0
  /// How many originals were deleted.
  public package(set) var removed = 0
  /// How many got a number, because their names were taken.
  package var renamed = 0
  /// How many of those written, or there already, are copies without a position.
  package var withoutLocation = 0
  /// Nil unless there were sidecars, or a Takeout.
  package var sidecars: SidecarReport?
  public package(set) var failures: [Failure] = []

  package init(done: Int = 0, bytes: Int = 0, identical: Int = 0) {
    (self.done, self.bytes, self.identical) = (done, bytes, identical)
  }

  package mutating func fail(_ subject: some CustomStringConvertible, _ error: any Error) {
    failures.append(Failure(subject: subject.description, error: CofferError(error)))
  }

  /// The same, with the failed files that are in `folder` named from there.
  package func relative(to folder: FilePath) -> Outcome {
    let start = "\(folder)/".utf8
    var outcome = self
    outcome.failures = failures.map {
      guard $0.subject.utf8.starts(with: start) else { return $0 }
      let subject = String(decoding: $0.subject.utf8.dropFirst(start.count), as: UTF8.self)
      return Failure(subject: subject, error: $0.error)
    }
    return outcome
  }

  /// An error that ended the work, with word of what was done before it.
  package func interrupted(by error: any Error, done verb: String) -> CofferError {
    guard done > 0 else { return CofferError(error) }
    let count = done == 1 ? "1 file was" : "\(done) files were"
    return CofferError(error).adding("\(count) \(verb).", remedy: .repeatForRest)
  }
}
