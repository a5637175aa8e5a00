import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferAgent

struct AutoBackupTests {
  let device = TestDevice()
  let state: LockState
  var backup: AutoBackup

  init() throws {
    let vault = try device.create()
    try vault.backUpAutomatically(to: "/usb", everySeconds: 100)
    state = LockState(vault, idleSeconds: 1000, clock: device.clock)
    backup = AutoBackup(state, clock: device.clock)
    device.clock.advance(seconds: 100)
  }

  var count: Int { device.files.paths(under: "/usb").count }

  @Test mutating func itIsNoUseOfTheVault() {
    backup.step()
    #expect(count == 2 && state.timeLeft == .seconds(900))
    device.clock.advance(seconds: 900)
    backup.step()
    #expect(count == 2 && state.isOver)
  }

  @Test(arguments: [true, false])
  mutating func aLockStopsItAndIdlenessWaits(isByHand: Bool) {
    device.clock.advance(seconds: 899)
    let steps = Mutex(0)
    device.files.onStep = { [state, clock = device.clock] step in
      guard step.path.parent == "/usb" else { return }
      steps.withLock { $0 += 1 }
      guard steps.withLock({ $0 == 2 }) else { return }
      if isByHand { state.lock() } else { clock.advance(seconds: 2) }
    }
    backup.step()
    #expect(count == (isByHand ? 1 : 2) && state.isOver && state.takeNews() == [])
  }

  @Test mutating func aFailureIsToldAndTriedAgainAfterARest() {
    device.files.capacity = device.files.usedBytes + (100 << 10)
    backup.step()
    #expect(state.takeNews().count == 1)
    device.files.capacity = nil
    backup.step()
    #expect(count == 1)
    device.clock.advance(by: AutoBackup.shortestRest)
    backup.step()
    #expect(count == 2)
  }
}
