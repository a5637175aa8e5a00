import CofferSystem

/// Scores the distinguisher, and prints each result as it comes, as a row of a table.
struct Report {
  /// How much better than the count alone the distinguisher may do, and how well the count may.
  static let margin = 0.03
  static let countLimit = 0.56
  /// A leak counts as caught at this accuracy.
  static let caught = 0.75

  private(set) var passes = true

  init() throws {
    try row(
      "Stores", "How many", "Count alone: derived, measured", "Distinguisher", "Clues", "Result")
    try row("---", "---", "---", "---", "---", "---")
  }

  /// Both guesses are judged on the same stores, so the luck of the filler is the same for both.
  mutating func add(honest series: Series, _ name: String, derived: Double?) throws {
    let (accuracy, clues) = score(series)
    let isWithin = accuracy <= series.countAlone + Self.margin && derived ?? 0 <= Self.countLimit
    passes = passes && isWithin
    let count = (derived.map { [$0] } ?? []) + [series.countAlone]
    try row(
      name, "\(series.count)", count.map(percent).joined(separator: ", "), percent(accuracy), clues,
      isWithin ? "within" : "**over**")
  }

  mutating func add(leaky series: Series, _ name: String) throws {
    let (accuracy, clues) = score(series)
    let isCaught = accuracy >= Self.caught
    passes = passes && isCaught
    try row(
      "Leak: \(name)", "\(series.count)", "", percent(accuracy), clues,
      isCaught ? "caught" : "**missed**")
  }

  private func score(_ series: Series) -> (accuracy: Double, clues: String) {
    let examples = series.examples
    let clues = Distinguisher(learningFrom: examples).clues
    return (
      Distinguisher.accuracy(on: examples),
      clues.isEmpty ? "none of \(examples.features.count)" : clues.prefix(4).joined(separator: "; ")
    )
  }

  private func percent(_ share: Double) -> String { "\((share * 1000).rounded() / 10)%" }

  private func row(_ cells: String...) throws {
    try Descriptor.standardOutput.write("| \(cells.joined(separator: " | ")) |\n")
  }
}
