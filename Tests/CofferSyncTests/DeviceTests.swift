import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct DeviceTests {
  let pair: Pair

  init() throws {
    pair = try Pair()
    try pair.a.perform(RenameDevice(to: "desk"))
    try pair.b.perform(RenameDevice(to: "laptop"))
    try pair.meet()
  }

  @Test func aConflictSaysWhichDeviceWroteWhichValue() throws {
    try pair.a.edit("mail", [.secret("desk")])
    try pair.b.edit("mail", [.secret("laptop")])
    try pair.meet()
    let choices = try pair.a.conflicts(reveal: true)[0].choices
    #expect(
      choices.count == 2 && choices.allSatisfy { $0.device.map { Array($0.utf8) } == $0.value })
  }

  @Test func anIdleDeviceReportsOnceADayAndNobodySendsThatOn() throws {
    for device in pair.devices { device.clock.advance(seconds: 86_399) }
    #expect(try pair.b.sync(pair.remote).sent == 0)
    pair.devices[1].clock.advance(seconds: 1)
    #expect(try pair.b.sync(pair.remote).sent > 0 && pair.a.sync(pair.remote).sent == 0)
    let devices = try pair.a.devices()
    #expect(devices.map(\.name) == ["desk", "laptop"] && devices.map(\.isThis) == [true, false])
    #expect(devices[1].lastSeen?.unixTime == pair.devices[1].clock.now.seconds)
  }

  @Test func aRemoteThatTakesNothingCanStillBeJoined() throws {
    pair.remote.stepsLeft = 0
    #expect(try pair.newcomer().summary() == pair.a.summary())
  }

  @Test func oneThatHasNotFollowedShowsAsSuch() throws {
    try pair.a.changeKey(by: ChangePassword(to: Password("second")), at: [pair.remote])
    #expect(try pair.a.devices().map(\.hasPresentKey) == [true, false])
    try pair.b.follow("second", at: pair.remote)
    try pair.meet()
    #expect(try pair.a.devices().map(\.hasPresentKey) == [true, true])
  }
}
