/// The random history of one seed, and what came of it.
struct Trial: Sendable {
  let values: Int
  let powerCuts: Int
  /// Shrunk.
  private(set) var failure: Failure?

  init(seed: Int, from start: World) throws {
    var last: History?
    func run(_ steps: [Step]) throws -> (faults: [String], log: [String]) {
      var history = try History(from: start, late: seed % 3)
      defer { last = history }
      let faults = history.run(steps)
      return (
        faults.isEmpty && seed.isMultiple(of: 4) ? history.rob(seed: seed) : faults, history.log
      )
    }
    // Most faults take few steps, and some take a vault with a past.
    let length = seed.isMultiple(of: 10) ? 50 : 16
    failure = try Failure(Step.history(seed: seed, length: length), run: run)
    (values, powerCuts) = (last?.world.model.values.count ?? 0, last?.powerCuts ?? 0)
    try failure?.shrink(run: run)
  }
}
