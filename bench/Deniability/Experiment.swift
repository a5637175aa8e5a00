import CofferBlocks
import CofferTestSupport
import Glibc

struct Plan: Sendable {
  /// It fixes what is done in each store and where it crashes, but no key, name or filler count.
  var seed = 1
  var stores = 2000
  /// How many of those stores each leak is tried on.
  var leakyStores = 200
  /// The second vault's. They fit in a root of this size, so it has four blocks, as at 1 MiB.
  var logins = 100
  var geometry = Geometry(blockSize: 64 << 10) ?? .standard
}

/// Builds stores one at a time, every other one with a second vault, and scores the distinguisher.
struct Experiment {
  /// The best guess from the count of unowned blocks. docs/hidden-vaults.md derives it.
  static let fromCountAlone = 1 - pow(48.0 / 49, 4) / 2
  static let limit = fromCountAlone + 0.03
  /// A leak counts as caught at this accuracy: on 200 stores, five standard errors over the limit.
  static let caught = 0.75

  /// Evidence from stores that alternate between one vault and two.
  struct Series {
    fileprivate(set) var evidence: [Evidence] = []

    var accuracy: Double { Distinguisher.accuracy(on: examples) }

    /// What the distinguisher finds worth looking at.
    var clues: String {
      Distinguisher(learningFrom: examples).clues.map { evidence[0].features[$0].name }
        .joined(separator: ", ")
    }

    /// How many stores of one class have at least so much of a feature.
    func count(_ feature: String, atLeast least: Double, hasSecondVault: Bool) -> Int {
      zip(evidence, examples).count {
        $1.hasSecondVault == hasSecondVault && $0[feature] ?? 0 >= least
      }
    }

    private var examples: [Distinguisher.Example] {
      evidence.enumerated().map {
        .init(values: $1.features.map(\.value), hasSecondVault: $0 % 2 == 1)
      }
    }
  }

  private(set) var honest = Series()
  /// The same stores where no timer runs, so that the day keys show when Coffer was last used.
  private(set) var untimed = Series()
  private(set) var leaky: [Leak: Series] = [:]
  /// In stores with one vault, and with two.
  private(set) var crashes = [0, 0]

  init(_ plan: Plan, progress: (Int) -> Void = { _ in }) throws {
    var dice = SeededGenerator(seed: plan.seed)
    for index in 0..<plan.stores {
      var own = SeededGenerator(seed: dice.number(below: .max))
      let specimen = try Specimen(hasSecondVault: index % 2 == 1, plan: plan, dice: &own)
      let insight = try Insight(into: specimen.device, password: specimen.password)
      let ofStore = try Evidence(of: specimen.device, insight)
      let evidence = try ofStore.addingState(of: specimen.device, insight)
      honest.evidence.append(evidence)
      untimed.evidence.append(try ofStore.addingState(of: specimen.untimed, insight))
      crashes[index % 2] += specimen.crashes
      for leak in Leak.allCases where index < plan.leakyStores {
        let changed = try leak.applied(to: specimen, insight).map {
          try Evidence(of: $0, insight).addingState(of: $0, insight)
        }
        leaky[leak, default: Series()].evidence.append(changed ?? evidence)
      }
      progress(index + 1)
    }
  }

  /// How the best guess from the count fares on these very stores: two vaults from 14 blocks up.
  var countRule: Double {
    let guessed = { honest.count("unowned blocks", atLeast: 14, hasSecondVault: $0) }
    return 0.5 + Double(guessed(true) - guessed(false)) / Double(honest.evidence.count)
  }
}
