import CofferKit

/// A history that fails, and how.
struct Failure: Sendable, CustomStringConvertible {
  private(set) var steps: [Step]
  private(set) var faults: [String]
  private(set) var log: [String]

  var description: String { (faults.withoutRepeats + log).joined(separator: "\n  ") }

  /// Nil if the history passes.
  init?(_ steps: [Step], run: ([Step]) throws -> (faults: [String], log: [String])) rethrows {
    (faults, log) = try run(steps)
    self.steps = Array(steps.prefix(log.count + 1))
    if faults.isEmpty { return nil }
  }

  /// Leaves out runs of steps, and then single steps and mishaps, for as long as it still fails.
  mutating func shrink(run: ([Step]) throws -> (faults: [String], log: [String])) rethrows {
    // Ids are random, and can decide a merge, so a shorter history gets more than one chance.
    func failure(of steps: [Step]) throws -> Failure? {
      try Failure(steps, run: run) ?? Failure(steps, run: run)
    }
    for size in [6, 2, 1] {
      var end = steps.count
      while end > 0 {
        let start = max(0, end - size)
        if let shorter = try failure(of: Array(steps[..<start] + steps[end...])) { self = shorter }
        end = min(start, steps.count)
      }
    }
    for number in steps.filter({ $0.mishap != nil }).map(\.number) {
      var calmer = steps
      for index in calmer.indices where calmer[index].number == number {
        calmer[index].mishap = nil
      }
      if let failure = try failure(of: calmer) { self = failure }
    }
  }
}
