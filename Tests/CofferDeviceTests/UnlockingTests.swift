import CofferDevice
import CofferSystem
import CofferTestSupport
import Testing

struct ThrottleTests {
  let files = SimulatedFiles()
  let clock = ManualClock()

  init() throws { try files.makeFolders("/state") }

  /// How many seconds pass before a password is judged.
  @discardableResult
  func attempt(_ verdict: Throttle.Verdict, store: String = "a", on other: SimulatedFiles? = nil)
    throws -> Int
  {
    let start = clock.uptime
    try Throttle(store: store, stateFolder: "/state", files: other ?? files, clock: clock)
      .judge(until: .never, waiting: { _ in }, { verdict })
    return Int((clock.uptime - start) / .seconds(1))
  }

  @Test func delaysGrowToFiveMinutesUntilTheRightPassword() throws {
    #expect(
      try (0..<13).map { _ in try attempt(.wrong) }
        == [0, 0, 0, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300])
    #expect(try attempt(.wrong, store: "b") == 0)
    #expect(try attempt(.right, on: files.afterPowerCut(.everythingUnsynced)) == 300)
    try attempt(.wrong)
    #expect(
      try [attempt(.neutral), attempt(.right), attempt(.wrong), attempt(.wrong)] == [300, 0, 0, 0])
  }

  @Test func aClockThatIsSetBackNeitherEndsNorStretchesADelay() throws {
    for _ in 0..<5 { try attempt(.wrong) }
    clock.now = clock.now.adding(seconds: -365 * 86_400)
    #expect(try attempt(.right) == 8)
  }

  @Test func aFullDiskNeverKeepsTheRightPasswordOut() throws {
    for _ in 0..<5 { try attempt(.wrong) }
    files.capacity = 0
    clock.now = clock.now.adding(seconds: -86_400)
    #expect(try attempt(.right) == 0)
  }

  @Test func guessingInParallelGainsNothing() throws {
    let throttle = Throttle(store: "a", stateFolder: "/state", files: files, clock: clock)
    let guessers = Pipeline<Bool>(depth: 12)
    for _ in 0..<12 {
      try guessers.submit {
        // Each gives up when it is told to wait, so the clock stands still.
        (try? throttle.judge(until: Cancellation { true }, waiting: { _ in }) { .wrong }) != nil
      }
    }
    var judged = 0
    while let wasJudged = try guessers.next() { judged += wasJudged ? 1 : 0 }
    #expect(judged == 3)
  }
}

struct QuickUnlockLeaseTests {
  let files = SimulatedFiles()
  let clock = ManualClock()

  func lease(_ store: String = "a") -> QuickUnlockLease {
    QuickUnlockLease(store: store, stateFolder: "/state", files: files, clock: clock)
  }

  @Test func itLastsFourteenDaysFromTheLastPassword() throws {
    #expect(lease().state == .suspended)
    try lease().renew()
    clock.advance(seconds: 86_400)
    try lease().renew()
    clock.advance(seconds: 14 * 86_400 - 1)
    #expect(lease().state == .valid(until: clock.now.adding(seconds: 1)))
    clock.advance(seconds: 1)
    #expect(lease().state == .expired)
  }

  @Test func aClockSetFarBackEndsItUntilThePasswordIsGiven() throws {
    try lease().renew()
    clock.now = clock.now.adding(seconds: -2 * 86_400)
    #expect(lease().state == .expired)
    try lease().renew()
    #expect(lease().state == .valid(until: clock.now.adding(seconds: 14 * 86_400)))
  }

  @Test func aSuspensionIsOfOneStoreOrAllAndIsDurable() throws {
    for store in ["a", "b", "c"] { try lease(store).renew() }
    try lease().suspend()
    #expect(lease().state == .suspended && lease("b").state != .suspended)
    try QuickUnlockLease.suspendAll(in: "/state", files: files)
    #expect(files.afterPowerCut(.everythingUnsynced).paths(under: "/state").isEmpty)
  }
}
