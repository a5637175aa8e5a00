import Glibc
import Testing

@testable import CofferSystem

struct SyncerTests {
  @Test func aFailureIsNotForgotten() throws {
    // The first cannot be synced, and the second can.
    let file = try Descriptor(reading: "/dev/null")
    let sound = try Descriptor(holding: [1])
    let syncer = Syncer(file)
    #expect(throws: SystemError.self) { try syncer.sync() }
    try #require(dup2(sound.raw, file.raw) == file.raw)
    try Syncer(file).sync()
    #expect(throws: SystemError.self) { try syncer.sync() }
    withExtendedLifetime(sound) {}
  }
}
