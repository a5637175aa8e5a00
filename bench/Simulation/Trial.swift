/// The random history of one seed, and what came of it.
struct Trial: Sendable {
  static let length = 25

  let values: Int
  let powerCuts: Int
  /// Shrunk.
  private(set) var failure: Failure?

  init(seed: Int, from start: World) throws {
    var history = try History(from: start)
    func run(_ steps: [Step]) throws -> (faults: [String], log: [String]) {
      history = try History(from: start, late: seed % 3)
      return (history.run(steps), history.log)
    }
    failure = try Failure(Step.history(seed: seed, length: Self.length), run: run)
    (values, powerCuts) = (history.world.model.values.count, history.powerCuts)
    try failure?.shrink(run: run)
  }
}
