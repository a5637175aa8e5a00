import CofferBlocks
import CofferTestSupport
import Testing

@testable import deniability

struct ExperimentTests {
  @Test func aSmallRunFindsNoMarkAndCatchesEveryLeak() throws {
    let geometry = try #require(Geometry(blockSize: 4 << 10))
    let experiment = try Experiment(
      Plan(stores: 64, leakyStores: 64, logins: 5, geometry: geometry))
    #expect(experiment.crashes.allSatisfy { $0 > 5 })
    // So few stores say little of three points. This is four standard errors over the limit.
    #expect(experiment.honest.accuracy < 0.82)
    for evidence in experiment.honest.evidence {
      for mark in [
        "repeated runs in blocks", "repeated runs in names", "blocks of another size",
        "dated blocks",
      ] {
        #expect(evidence[mark] == 0, "\(mark)")
      }
      #expect(evidence["other files in the store"] == 2)
    }
    for leak in Leak.allCases {
      #expect(try #require(experiment.leaky[leak]).accuracy >= Experiment.caught, "\(leak)")
    }
  }

  @Test func theSecondVaultHasTheFourBlocksThatTheDerivationAssumes() throws {
    var dice = SeededGenerator(seed: 1)
    for hasSecondVault in [false, true] {
      var specimen: Specimen
      repeat {
        specimen = try Specimen(hasSecondVault: hasSecondVault, plan: Plan(), dice: &dice)
      } while specimen.crashes > 0
      let known = try Insight(into: specimen.device, password: specimen.password).known
      let hidden = Set(specimen.device.blocks).subtracting(known).subtracting(specimen.filler)
      #expect(hidden.count == (hasSecondVault ? 4 : 0))
    }
  }

  /// - Parameter share: In how many of a hundred stores with a second vault one feature shows it.
  @Test(arguments: [(0, 0.47...0.53), (10, 0.53...0.58), (100, 1.0...1.0)])
  func theDistinguisherFindsARareClueAndIsNotFooledByNoise(share: Int, range: ClosedRange<Double>) {
    var dice = SeededGenerator(seed: share)
    let examples = (0..<1000).map { index in
      let shows = index % 2 == 1 && dice.number(below: 100) < share
      return Distinguisher.Example(
        values: (0..<4).map { _ in Double(dice.number(below: 1000)) } + [shows ? 1 : 0],
        hasSecondVault: index % 2 == 1)
    }
    #expect(range.contains(Distinguisher.accuracy(on: examples)))
  }
}
