import Testing

@testable import CofferAgent

/// All of these askers are of one job.
struct DismissalTests {
  func asker(_ occasion: Asker.Occasion) -> Asker { Asker(named: "git", wantsTo: "", on: occasion) }

  /// Who is answered by a no at second 1,000.
  func answered(since start: Int, at now: Int) -> [Asker.Occasion] {
    let dismissal = DialogTurn.Dismissal(of: asker(.program), at: .seconds(1000), after: nil)
    return [.person, .program, .followUp].filter {
      dismissal.answers(asker($0), since: .seconds(start), at: .seconds(now))
    }
  }

  @Test func aNoAnswersAllWhoWaitedAndThenWearsOff() {
    #expect(answered(since: 990, at: 1001) == [.person, .program, .followUp])
    #expect(answered(since: 1009, at: 1009) == [.program, .followUp])
    #expect(answered(since: 1011, at: 1011) == [.followUp])
    #expect(answered(since: 1601, at: 1601) == [])
  }

  @Test func oneFromBeforeARestartAnswersNobody() { #expect(answered(since: 20, at: 30) == []) }
}
