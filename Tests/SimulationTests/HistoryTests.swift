import CofferKit
import CofferKitTestSupport
import Testing

@testable import simulation

struct HistoryTests {
  static let empty = Result { try World() }
  static let start = Result { try History.start() }

  @Test(arguments: 0..<6)
  func aRandomHistoryLosesAndLeaksNothing(seed: Int) throws {
    let failure = try Trial(seed: seed, from: Self.start.get()).failure
    #expect(failure == nil, "\(failure?.description ?? "")")
  }

  @Test(arguments: Meeting.all.keys.sorted())
  func featuresMeetWithoutLoss(name: String) throws {
    var history = try History(from: Self.empty.get())
    let faults = history.run(try #require(Meeting.all[name]).numbered)
    #expect(faults.isEmpty, "\((faults + history.log).joined(separator: "\n"))")
    #expect(!history.world.model.values.isEmpty)
  }

  @Test func historiesHaveSyncsThatListARemoteAndSyncsThatDoNot() throws {
    var history = try History(from: Self.start.get())
    let remote = history.world.remotes[0][0]
    func listings(in steps: [Step]) -> Int {
      remote.cost { #expect(history.run(steps) == []) }.listings
    }
    var put = Step(device: 0, act: .put)
    put.number = 100
    #expect(listings(in: [put]) == 0)
    history.world.wait(days: 1)
    #expect(listings(in: []) >= 3)
  }

  @Test func theModelNoticesAValueThatGoesUnasked() throws {
    var history = try History(from: Self.start.get())
    try history.world.seats[0].vault.remove(["i3"], purging: true)
    #expect(history.run([Step(device: 0, act: .compact)]) == ["device 0 has lost 3"])
  }

  @Test func theModelNoticesAValueThatLeavesItsLockUnasked() throws {
    var history = try History(from: Self.start.get())
    try history.world.seats[0].vault.unprotect(folder: "f2", with: Password("folder 4"))
    let faults = history.run([Step(device: 0, act: .compact)])
    #expect(faults == ["6 was saved in a locked folder, and shows without its password"])
  }

  @Test func theModelNoticesAValueThatIsTrashedUnasked() throws {
    var history = try History(from: Self.start.get())
    try history.world.seats[0].vault.remove(["i3"])
    #expect(history.run([]) == ["3 is lost, or out of sight"])
  }

  @Test func aFailureShrinksToTheStepsThatCauseIt() throws {
    func run(_ steps: [Step]) -> (faults: [String], log: [String]) {
      let numbers = steps.map(\.number)
      return (
        numbers.contains(103) && numbers.contains(117) ? ["both"] : [], steps.map(\.description)
      )
    }
    var failure = try #require(Failure(Step.history(seed: 1, length: 25), run: run))
    failure.shrink(run: run)
    #expect(failure.steps.map(\.number) == [103, 117])
    #expect(failure.steps.allSatisfy { $0.mishap == nil })
  }
}
