import CofferTestSupport

/// Builds stores one at a time in the temporary folder, half of them with a hidden vault.
struct Experiment {
  private(set) var series = Series()
  /// The first stores again, with each mark.
  private(set) var marked: [Mark: Series] = [:]
  private(set) var crashes = 0
  /// How many unexplained blocks a hidden vault has added, on average.
  private(set) var meanBlocks = 0.0

  /// - Parameter seed: It fixes what is done in each store and where it crashes, but no key, name or
  ///   count of a room's filler.
  init(_ cell: Cell, leak: Leak? = nil, stores: Int, marking: Int = 0, seed: Int) throws {
    var dice = SeededGenerator(seed: seed)
    // In no order, or what the store before has left in the file system would give the answer.
    let kinds = [marking, stores - marking].flatMap { count in
      (0..<count).map { $0 % 2 == 1 }.shuffled(using: &dice)
    }
    for (index, hasHiddenVault) in kinds.enumerated() {
      let specimen = try Specimen(
        in: cell, hasHiddenVault: hasHiddenVault, leak: leak, seed: dice.number(below: .max))
      crashes += specimen.crashes
      let (survey, insight) = try specimen.seize()
      func add(_ survey: Survey, to series: inout Series) {
        let evidence = Evidence(of: survey, insight)
        let count = Int(evidence[Evidence.count] ?? 0)
        series.add(evidence, odds: CountAlone(cell).odds(count), truth: hasHiddenVault)
      }
      add(survey, to: &series)
      if hasHiddenVault {
        meanBlocks += Double(try specimen.taken(survey, insight)) / Double(stores / 2)
      }
      guard index < marking else { continue }
      let hidden = try specimen.hiddenBlocks()
      for mark in Mark.allCases {
        add(mark.applied(to: survey, hidden: hidden, insight), to: &marked[mark, default: Series()])
      }
    }
  }
}

extension Specimen {
  /// What someone has who takes the device and is given the shown vault's password.
  func seize() throws -> (Survey, Insight) {
    var survey = try Survey(of: device)
    let insight = try Insight(into: device, password: password)
    try survey.readBlocks(of: device, known: insight.known)
    return (survey, insight)
  }

  /// How many unexplained blocks are not filler: the hidden vault's, and what crashes have left.
  fileprivate func taken(_ survey: Survey, _ insight: Insight) throws -> Int {
    guard let filler else { return try hiddenBlocks().count }
    return survey.entries.count { $0.isBlock && !insight.known.contains($0.name) } - filler
  }
}
