import CofferSystem

// Whether a second vault can be told from filler. `make deniability` runs it, and
// docs/hidden-vaults.md has the method.

private func percent(_ share: Double) -> String { "\((share * 1000).rounded() / 10)%" }

private func plan(from arguments: [[UInt8]]) -> Plan? {
  var plan = Plan()
  var words = arguments.map(\.printable)[...]
  while let option = words.popFirst() {
    switch (option, words.popFirst().flatMap { Int($0) }) {
    case ("--seed", let seed?): plan.seed = seed
    case ("--stores", let count?) where count >= 2000 && count % 2 == 0: plan.stores = count
    default: return nil
    }
  }
  return plan
}

/// Prints the results, and says whether they pass.
private func report(_ experiment: Experiment, _ plan: Plan) throws -> Bool {
  let honest = experiment.honest
  let accuracy = honest.accuracy
  let stray = [false, true].map {
    honest.count(Evidence.strayFolders, atLeast: 1, hasSecondVault: $0)
  }
  var passes = accuracy <= Experiment.limit
  var text = """
    Seed \(plan.seed), \(plan.stores) stores, \(honest.evidence[0].features.count) features.
    With one vault and with two: \(experiment.crashes[0]) and \(experiment.crashes[1]) crashes; \
    \(stray[0]) and \(stray[1]) stores have \(Evidence.strayFolders).
    The count alone: \(percent(Experiment.fromCountAlone)) in theory, \(percent(experiment.countRule)) on these stores.

    | Stores | Right guesses | Clues | Result |
    |---|---|---|---|
    | As Coffer writes them | \(percent(accuracy)) | \(honest.clues) | \(passes ? "within" : "**over**") \(percent(Experiment.limit)) |
    | Without the timer | \(percent(experiment.untimed.accuracy)) | \(experiment.untimed.clues) | a known limit |

    """
  for leak in Leak.allCases {
    let series = experiment.leaky[leak] ?? .init()
    let accuracy = series.accuracy
    let isCaught = accuracy >= Experiment.caught
    text +=
      "| Leaky: \(leak.rawValue) | \(percent(accuracy)) | \(series.clues) | \(isCaught ? "caught" : "**missed**") |\n"
    passes = passes && isCaught
  }
  try Descriptor.standardOutput.write(text)
  return passes
}

do {
  guard let plan = plan(from: CurrentProcess.arguments) else {
    try Descriptor.standardError.write(
      "Usage: deniability [--seed N] [--stores N], with an even number of stores from 2000.\n")
    CurrentProcess.exit(2)
  }
  let experiment = try Experiment(plan) { done in
    if done % 200 == 0 { try? Descriptor.standardError.write("\(done) of \(plan.stores) stores\n") }
  }
  CurrentProcess.exit(try report(experiment, plan) ? 0 : 1)
} catch {
  try? Descriptor.standardError.write("deniability: \(error)\n")
  CurrentProcess.exit(1)
}
