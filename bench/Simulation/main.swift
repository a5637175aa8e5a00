import CofferSystem

// Runs histories of three devices that sync, and says how many ended with all converged and nothing
// lost. Its arguments are how many, and the first seed.

let numbers = CommandLine.arguments.dropFirst().compactMap { Int($0) }
let (count, first) = (numbers.first ?? 10_000, numbers.dropFirst().first ?? 0)
let start = try Start()
let results = try (first..<first + count).parallelMap { [start] seed in
  var history = try History(seed: seed, from: start)
  let faults = try history.run(steps: 40)
  if !faults.isEmpty { print("Seed \(seed):\n  " + faults.joined(separator: "\n  ")) }
  return (isSound: faults.isEmpty, values: history.model.values.count, crashes: history.crashes)
}
let sound = results.count(where: \.isSound)
let (values, crashes) = (results.map(\.values).reduce(0, +), results.map(\.crashes).reduce(0, +))
print(
  "\(sound) of \(count) histories converged with nothing lost (\(values) values, \(crashes) power cuts)."
)
CurrentProcess.exit(sound == count ? 0 : 1)
