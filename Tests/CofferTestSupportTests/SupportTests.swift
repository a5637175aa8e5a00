import CofferSystem
import CofferTestSupport
import Testing

struct SupportTests {
  @Test func theClockPassesAndJumps() {
    let clock = ManualClock(now: Instant(seconds: 10, nanoseconds: 600_000_000))
    clock.advance(by: .milliseconds(1500))
    #expect(clock.now == Instant(seconds: 12, nanoseconds: 100_000_000))
    clock.now = Instant(seconds: 0)
    #expect(clock.now.seconds == 0 && clock.uptime == .milliseconds(1500))
  }

  @Test(arguments: [0, 1, 8, 1001])
  func aSeedRepeatsItsBytes(count: Int) {
    var (a, b, c) = (SeededGenerator(seed: 1), SeededGenerator(seed: 1), SeededGenerator(seed: 2))
    let bytes = a.bytes(count)
    #expect(bytes.count == count && bytes == b.bytes(count))
    #expect(count == 0 || bytes != c.bytes(count))
  }

  @Test func aTemporaryFolderGoesWithItsContents() throws {
    let path: FilePath
    do {
      let folder = try TemporaryFolder()
      try DiskFiles().makeFolders(folder["a/b"])
      try DiskFiles().write([1], to: folder["a/b/c"])
      path = folder.path
    }
    #expect(try !DiskFiles().exists(path))
  }
}
