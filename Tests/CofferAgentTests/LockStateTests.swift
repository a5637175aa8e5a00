import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferAgent

struct LockStateTests {
  let clock = ManualClock()
  let state: LockState

  init() throws { state = LockState(try TestDevice().create(), idleSeconds: 300, clock: clock) }

  @Test func onlyAUseStartsTheTimeAgain() throws {
    clock.advance(seconds: 299)
    try state.withVault(isUse: false) { _ in }
    #expect(state.timeLeft == .seconds(1))
    try state.withVault { _ in clock.advance(seconds: 100) }
    #expect(state.timeLeft == .seconds(300))
  }

  @Test func theFirstRequestAfterALongSleepIsRefused() {
    clock.advance(seconds: 300)
    #expect(throws: CofferError.agentLocked) { try state.withVault { _ in } }
    #expect(state.isOver)
  }

  @Test(arguments: [-86_400, 86_400] as [Int64])
  func theCalendarHasNoSay(jump: Int64) {
    clock.now = clock.now.adding(seconds: jump)
    #expect(state.timeLeft == .seconds(300))
  }

  @Test(arguments: [true, false])
  func workFinishesAfterALockAndDoesNotUndoIt(isIdle: Bool) throws {
    try state.withVault { vault in
      if isIdle { clock.advance(seconds: 301) } else { #expect(state.lock() == 1) }
      #expect(!state.isOver && state.patience == .seconds(isIdle ? 300 : 10))
      #expect(throws: CofferError.agentLocked) { try state.withVault { _ in } }
      _ = try vault.add("late", [])
    }
    #expect(state.timeLeft == nil && state.isOver)
  }
}
