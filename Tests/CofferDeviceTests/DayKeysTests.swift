import CofferCrypto
import CofferKit
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

let (hour, day) = (3600, 86400)

extension ManualClock {
  func after(_ seconds: Int) -> Instant { now.adding(seconds: Int64(seconds)) }
}

extension DayKeys {
  @discardableResult
  func advanceUnasked() throws -> Advance { try advance { _ in false } }

  /// The days of which a keystore has a link, for each chain.
  func linkDays() throws -> [[Int]] {
    try record.load().all.map { try withShelf(of: $0.id, at: $0.home) { try $0.days() } }
  }
}

/// The rules of time, on simulated files.
struct DayKeysTests {
  let files = SimulatedFiles()
  let clock = ManualClock()

  /// As a new process has them.
  var keys: DayKeys { keys(on: files) }

  func keys(on files: SimulatedFiles) -> DayKeys {
    DayKeys(DeviceSettings(stateFolder: "/state", keystore: .file), files: files, clock: clock)
  }

  @Test func doctorSaysWhatKeepsTheTimerFromRunning() throws {
    var settings = DeviceSettings(stateFolder: "/state", keystore: .file)
    settings.unitFolders = ["/own", "/installed"]
    func advice(afterWriting text: String, to path: FilePath) throws -> [Remedy]? {
      try files.makeFolders(path.parent)
      try files.write(Array(text.utf8), to: path, replacing: true)
      return DayKeys(settings, files: files, clock: clock).findings().last?.advice?.remedies
    }
    let (timer, unit) = ("coffer-fade.timer", "[Timer]")
    #expect(
      try advice(afterWriting: unit, to: FilePath("/installed/\(timer)")) == [.scheduleFading])
    #expect(try advice(afterWriting: "", to: "/run/systemd/system/x") == [.enableTimer])
    let link = FilePath("/installed/timers.target.wants/\(timer)")
    #expect(try advice(afterWriting: unit, to: link) == nil)
    #expect(try advice(afterWriting: "", to: FilePath("/own/\(timer)")) == [.unmaskTimer])
  }

  @Test func withNoChainNothingIsMade() throws {
    #expect(try keys.advanceUnasked() == .current)
    keys.advanceInPassing()
    #expect(try keys.state(chain: .random(), deadline: clock.now) == .unknownChain)
    #expect(throws: DayKeyError.missing) { try keys.key(chain: .random(), deadline: clock.now) }
    #expect(files.steps == 0)
  }

  @Test func usingTheChainLeavesNoTrace() throws {
    try keys.prepare()
    let before = files.snapshot()
    try keys.prepare()
    let (chain, _) = try keys.key(fadingAt: clock.after(day))
    _ = try keys.key(chain: chain, deadline: clock.after(day))
    #expect(files.snapshot() == before)
  }

  @Test func withinADayItWritesOnceAMinuteAndSyncsNothing() throws {
    try keys.prepare()
    try files.setReadFault(.denied, at: "/state/day-keys/links")
    try files.setReadFault(.denied, at: "/state/day-keys/synced")
    files.onStep = { #expect([.draft, .write, .name].contains($0.kind)) }
    let start = files.steps
    for _ in 0..<12 {
      clock.advance(seconds: 10)
      #expect(try keys.advanceUnasked() == .current)
    }
    #expect(files.steps - start == 2 * 3)
  }

  @Test func anItemFadesOnTimeAndItsKeyAtMidnight() throws {
    let (held, deadline) = (keys, clock.after(day + hour))
    let (chain, key) = try held.key(fadingAt: deadline)
    #expect(try keys.key(fadingAt: clock.after(2 * day)).key != key)
    clock.advance(seconds: day + hour - 1)
    #expect(try keys.advanceUnasked() == .moved)
    #expect(try keys.state(chain: chain, deadline: deadline) == .alive)
    clock.advance(seconds: 1)
    #expect(try keys.state(chain: chain, deadline: deadline) == .faded)
    clock.now = clock.after(-hour)
    #expect(try keys.state(chain: chain, deadline: deadline) == .faded)
    #expect(try held.key(chain: chain, deadline: deadline) == key)
    clock.advance(seconds: day)
    keys.advanceInPassing()
    #expect(try keys.linkDays() == [[clock.now.day]])
    clock.now = clock.after(-2 * day)
    #expect(try held.key(chain: chain, deadline: deadline) == nil)
    #expect(try keys.key(chain: chain, deadline: deadline) == nil)
  }

  @Test func aLargeJumpWaitsForAWordOrASynchronisedClock() throws {
    let deadline = clock.after(8 * day)
    let (chain, key) = try keys.key(fadingAt: deadline)
    let before = files.snapshot()
    clock.now = clock.after(30 * day)
    #expect(try keys.advanceUnasked() == .heldBack(days: 30))
    keys.advanceInPassing()
    #expect(try keys.state(chain: chain, deadline: deadline) == .uncertain)
    #expect(try keys.key(chain: chain, deadline: deadline) == key)
    #expect(keys.findings().contains { $0.sentence.contains("jumped 30 days") })
    #expect(files.snapshot() == before)
    #expect(try keys(on: files.copy()).advance { $0 == 30 } == .moved)
    clock.isSynchronized = true
    #expect(try keys.advanceUnasked() == .moved)
    #expect(try keys.key(chain: chain, deadline: deadline) == nil)
  }

  @Test func sevenDaysNeedNoWordAndAWildDateIsNotCountedUpTo() throws {
    try keys.prepare()
    clock.advance(seconds: 7 * day)
    #expect(try keys.advanceUnasked() == .moved)
    clock.now = Instant(seconds: 253_402_300_799)
    #expect(try keys.advance { _ in true } == .moved)
    #expect(try keys.linkDays() == [[clock.now.day]])
  }

  @Test func aClockThatIsBehindStartsAnotherChainButSlewDoesNot() throws {
    let first = try keys.key(fadingAt: clock.after(day)).chain
    clock.now = clock.after(-120)
    #expect(try keys.key(fadingAt: clock.after(hour)).chain == first)
    #expect(throws: DayKeyError.alreadyPast) { try keys.key(fadingAt: clock.after(60)) }
    clock.now = clock.after(-3 * day)
    let deadline = clock.after(hour)
    let (second, key) = try keys.key(fadingAt: deadline)
    #expect(try second != first && keys.key(fadingAt: deadline).chain == second)
    #expect(try keys.state(chain: second, deadline: deadline) == .alive)
    #expect(try keys.key(chain: second, deadline: deadline) == key)
    clock.advance(seconds: 5 * day)
    try keys.advanceUnasked()
    #expect(try keys.linkDays() == [[clock.now.day], [clock.now.day]])
  }

  @Test func hasLimits() throws {
    #expect(throws: DayKeyError.alreadyPast) { try keys.key(fadingAt: clock.now) }
    #expect(throws: DayKeyError.tooFarAhead) { try keys.key(fadingAt: clock.after(3654 * day)) }
    for _ in 0..<DayKeys.chainLimit {
      _ = try keys.key(fadingAt: clock.after(hour))
      clock.now = clock.after(-day)
    }
    #expect(throws: DayKeyError.tooManyChains) { try keys.key(fadingAt: clock.after(hour)) }
  }

  @Test func keysAreTheSameByAnyRouteAndTheKeystoreIsAskedOnce() throws {
    let deadlines = [3653, 5, 900, 6, 5, 3000].map { clock.after($0 * day) }
    let made = try deadlines.map { try keys.key(fadingAt: $0) }
    clock.advance(seconds: 3 * day)
    try keys.advanceUnasked()
    let held = keys
    for (deadline, (chain, key)) in zip(deadlines, made) {
      #expect(try held.key(chain: chain, deadline: deadline) == key)
      try? files.setReadFault(.denied, at: "/state/day-keys/links")
    }
  }

  @Test func aPowerCutWhileTimeIsNotedLosesNoChain() throws {
    let deadline = clock.after(day)
    let (chain, key) = try keys.key(fadingAt: deadline)
    clock.advance(seconds: hour)
    try keys.advanceUnasked()
    for loss in Loss.all(seeds: 20) {
      #expect(try keys(on: files.afterPowerCut(loss)).key(chain: chain, deadline: deadline) == key)
    }
    try files.flipByte(of: "/state/day-keys/latest", at: 3)
    #expect(try keys.key(chain: chain, deadline: deadline) == key)
    try files.flipByte(of: "/state/day-keys/synced", at: 3)
    #expect(throws: KeystoreError.self) { try keys.state(chain: chain, deadline: deadline) }
  }

  @Test func twoCrashesInARowLoseNoLinkAndLeaveNoOldOne() throws {
    let deadline = clock.after(9 * day)
    let (chain, key) = try keys.key(fadingAt: deadline)
    clock.advance(seconds: 2 * day)
    try crashing(files) {
      try keys(on: $0).advanceUnasked()
    } then: { crashed, _ in
      try crashing(crashed.afterPowerCut(.nothing)) {
        try keys(on: $0).advanceUnasked()
      } then: {
        let after = $0.afterPowerCut(.seeded($1))
        #expect(try keys(on: after).key(chain: chain, deadline: deadline) == key)
        try keys(on: after).advanceUnasked()
        #expect(
          try keys(on: after.afterPowerCut(.everythingUnsynced)).linkDays() == [[clock.now.day]])
      }
    }
  }

  @Test func aPowerCutWhileTheFilesAreRenewedLosesNoLinkAndLeavesNoOldOne() throws {
    let deadline = clock.after(9 * day)
    let (chain, key) = try keys.key(fadingAt: deadline)
    clock.advance(seconds: day)
    try crashing(files) {
      _ = try keys(on: $0).renewFiles()
    } then: { crashed, _ in
      for loss in Loss.all(seeds: 3) {
        let after = crashed.afterPowerCut(loss)
        #expect(try keys(on: after).key(chain: chain, deadline: deadline) == key)
        try keys(on: after).advanceUnasked()
        #expect(try keys(on: after).linkDays() == [[clock.now.day]])
        #expect(after.paths(under: "/state/day-keys/links").count == 1)
      }
    }
  }

  @Test func aCrashWhileStartingLeavesOneChain() throws {
    try crashing(files) {
      try keys(on: $0).prepare()
    } then: { crashed, _ in
      for loss in Loss.all(seeds: 3) {
        let after = crashed.afterPowerCut(loss)
        try keys(on: after).prepare()
        #expect(try keys(on: after).linkDays() == [[clock.now.day]])
        #expect(after.paths(under: "/state/day-keys/links").count == 1)
      }
    }
  }
}

/// Cuts the power at each step of `work` in turn, and once after it.
func crashing(
  _ start: SimulatedFiles, _ work: (SimulatedFiles) throws -> Void,
  then check: (SimulatedFiles, _ step: Int) throws -> Void
) throws {
  for step in 0... {
    let files = start.copy()
    files.inject(.powerCut, atStep: step)
    try? work(files)
    try check(files, step)
    if !files.faultFired { break }
  }
}
