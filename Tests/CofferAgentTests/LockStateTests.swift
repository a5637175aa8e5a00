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

  @Test func workAtLeisureDoesNotPutOffTheLock() throws {
    try state.withVaultAtLeisure { vault in
      clock.advance(seconds: 299)
      vault.monitor.progress(1, nil)
      #expect(!vault.monitor.isCancelled())
      clock.advance(seconds: 1)
      #expect(vault.monitor.isCancelled())
    }
    #expect(state.isOver)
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
  func aLockOrAStallStopsWorkWhichCannotUndoIt(isIdle: Bool) throws {
    try state.withVault { vault in
      #expect(!vault.monitor.isCancelled())
      if isIdle { clock.advance(seconds: 300) } else { state.lock() }
      vault.monitor.progress(1, nil)
      #expect(vault.monitor.isCancelled() && !state.isOver)
      #expect(throws: CofferError.agentLocked) { try state.withVault { _ in } }
    }
    #expect(state.isLocked && state.isOver)
    #expect(state.surrender() != nil && state.surrender() == nil)
  }

  @Test func idlenessWaitsForAClientsProgress() throws {
    try state.withVault { vault in
      for done in 1...5 {
        clock.advance(seconds: 299)
        vault.monitor.progress(done, nil)
      }
      #expect(state.timeLeft == .seconds(300))
    }
  }

  enum Ending: CaseIterable { case finishes, stalls, meetsAClient }

  @Test(arguments: Ending.allCases)
  func theAgentsOwnWorkOnlyPutsTheLockOff(untilIt ending: Ending) throws {
    try state.withVaultUnasked { vault in
      for done in 1...3 {
        clock.advance(seconds: 299)
        vault.monitor.progress(done, nil)
      }
      #expect(throws: CofferError.agentLocked) { try state.withVaultUnasked { _ in } }
      #expect(state.timeLeft == .zero && !vault.monitor.isCancelled())
      switch ending {
      case .finishes: return
      case .stalls: clock.advance(seconds: 300)
      case .meetsAClient:
        #expect(throws: CofferError.agentLocked) { try state.withVault(isUse: false) { _ in } }
      }
      #expect(vault.monitor.isCancelled())
    }
    #expect(state.isLocked)
  }
}
