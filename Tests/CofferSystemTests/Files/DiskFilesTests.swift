import CofferSystem
import CofferTestSupport
import Glibc
import Testing

/// What only the real disk has: permissions, access times, pipes.
struct DiskFilesTests {
  private let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  private func info(_ name: String) throws -> stat {
    var info = stat()
    try #require(lstat(folder[name].description, &info) == 0)
    return info
  }

  @Test(arguments: [false, true])
  func whatIsMadeIsPrivateAndReadingLeavesNoTrace(unnamed: Bool) throws {
    let files = DiskFiles(usesUnnamedFiles: unnamed)
    try files.makeFolder(folder["a"])
    try files.write([1], to: folder["a/b"], time: Instant(seconds: 1000))
    try files.setTime(of: folder["a"], to: Instant(seconds: 1000))
    _ = try (files.readAll(folder["a/b"]), files.list(folder["a"]))
    #expect(try info("a").st_mode & 0o777 == 0o700)
    #expect(try info("a/b").st_mode & 0o777 == 0o600)
    #expect(try info("a").st_atim.tv_sec == 1000)
    #expect(try info("a/b").st_atim.tv_sec == 1000)
  }

  @Test func aPipeOrALoopInAFilesPlaceIsDamage() throws {
    try #require(mkfifo(folder["pipe"].description, 0o600) == 0)
    try #require(symlink("loop", folder["loop"].description) == 0)
    for name in ["pipe", "loop"] {
      let error = #expect(throws: SystemError.self) { try DiskFiles().read(folder[name], limit: 1) }
      #expect(error?.isDamage == true)
    }
  }

  @Test(arguments: [0, 1, 16 << 10, 40_000])
  func readingAllKeepsToItsLimit(size: Int) throws {
    var random = SeededGenerator(seed: size)
    let bytes = random.bytes(size + 1)
    try DiskFiles().write(bytes, to: folder["a"])
    #expect(try Descriptor(reading: folder["a"]).readAll(limit: size + 1) == bytes)
    #expect(try Descriptor(reading: folder["a"]).readAll(limit: size) == nil)
  }

  @Test func anErrorSaysWhatFailedAndWhatToDo() {
    let error = #expect(throws: SystemError.self) { try DiskFiles().open(folder["\u{1b}"]) }
    #expect(
      error?.description
        == "Cannot read \(folder.path)/\\x1b: no such file or directory. Check the path.")
  }
}
