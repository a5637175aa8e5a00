import CofferSystem

// Whether a hidden vault can be told from filler. `make deniability` runs it on each file system,
// and docs/hidden-vaults.md has the method.

/// Prints the results, and says whether they pass.
private func run(_ plan: Plan) throws -> Bool {
  var report = try Report()
  var together = Series()
  var crashes = 0
  for (number, cell) in Cell.all.enumerated() where plan.includes(cell.name) {
    let experiment = try Experiment(
      cell, stores: plan.stores * cell.tenths / 10, seed: plan.seed &* 100 &+ number)
    let blocks = experiment.meanBlocks
    try report.add(
      honest: experiment.series, "\(cell.name), \((blocks * 10).rounded() / 10) blocks",
      derived: CountAlone(cell).bound(beside: blocks))
    if let folder = plan.tables {
      try DiskFiles().write(
        Array(experiment.series.table.utf8), to: folder.appending(cell.name), replacing: true)
    }
    together.add(experiment.series)
    crashes += experiment.crashes
  }
  if together.count > 0 {
    try report.add(honest: together, "together, with \(crashes) crashes", derived: nil)
  }
  guard plan.includes("leaks") else { return report.passes }

  let stores = min(plan.stores, 60)
  for leak in Leak.allCases where try leak.applies {
    let experiment = try Experiment(.logins, leak: leak, stores: stores, seed: plan.seed)
    try report.add(leaky: experiment.series, leak.rawValue)
  }
  let marked = try Experiment(.pictures, stores: stores, marking: stores, seed: plan.seed).marked
  for mark in Mark.allCases { try report.add(leaky: marked[mark] ?? Series(), mark.rawValue) }
  return report.passes
}

do {
  guard let plan = Plan(arguments: CurrentProcess.arguments.map(\.printable)) else {
    try Descriptor.standardError.write(Plan.usage)
    CurrentProcess.exit(2)
  }
  CurrentProcess.exit(try run(plan) ? 0 : 1)
} catch {
  try? Descriptor.standardError.write("deniability: \(error)\n")
  CurrentProcess.exit(1)
}
