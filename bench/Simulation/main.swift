import CofferSystem

// Runs chosen and random histories of three devices and two remotes, and says how many ended with all converged,
// nothing lost and nothing leaked. One that fails is shrunk and printed. The arguments are how
// many, and the first seed.

let numbers = CommandLine.arguments.dropFirst().compactMap { Int($0) }
let (count, first) = (numbers.first ?? 20_000, numbers.dropFirst().first ?? 0)
var meetings = 0
for (name, steps) in Meeting.all.sorted(by: { $0.key < $1.key }) {
  var history = try History(from: World())
  let faults = history.run(steps.numbered)
  if faults.isEmpty { meetings += 1 } else { print("When \(name):\n  \(faults[0])") }
}
print("\(meetings) of \(Meeting.all.count) chosen histories passed.")
let start = try History.start()
let results = try (first..<first + count).parallelMap { [start] seed in
  let trial = try Trial(seed: seed, from: start)
  if let failure = trial.failure {
    try Descriptor.standardOutput.write(ArraySlice("Seed \(seed):\n  \(failure)\n".utf8))
  }
  return trial
}
let sound = results.count { $0.failure == nil }
let (values, cuts) = (results.map(\.values).reduce(0, +), results.map(\.powerCuts).reduce(0, +))
print("\(sound) of \(count) random histories passed (\(values) values, \(cuts) power cuts).")
CurrentProcess.exit(sound == count && meetings == Meeting.all.count ? 0 : 1)
