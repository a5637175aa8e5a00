import CofferBlocks
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

/// A remote that has only so much room, or lists files that it cannot read.
private final class AilingRemote: RemoteFiles {
  /// The files that cannot be read until they are written again.
  let unreadable = Mutex<Set<String>>([])
  private let asked = Mutex<[String]>([])
  private let remote: TestRemote
  /// In files.
  private let capacity: Int

  init(_ remote: TestRemote, capacity: Int = .max) {
    (self.remote, self.capacity) = (remote, capacity)
  }

  var name: String { remote.name }
  func prepare() {}
  func list() -> [RemoteFile] { remote.list() }
  func listTop() throws -> [RemoteFile] { try remote.listTop() }
  func find(_ paths: [String]) throws -> [RemoteFile] { try remote.find(paths) }
  func delete(_ paths: [String]) throws { try remote.delete(paths) }

  func get(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    asked.withLock { $0 += files.map(\.path) }
    let bad = unreadable.withLock { $0 }
    try remote.get(files.filter { !bad.contains($0.path) }, take: take)
  }

  func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws {
    try remote.put(paths) { path in
      guard remote.files.count < capacity else { throw CofferError(.failed, "\(name) is full.") }
      unreadable.withLock { _ = $0.remove(path) }
      return try contents(path)
    }
  }

  /// Returns the report, and the blocks that were downloaded.
  func sync(_ vault: Vault, _ choose: (inout SyncOptions) -> Void = { _ in }) throws -> (
    report: SyncReport, read: [String]
  ) {
    var options = SyncOptions()
    choose(&options)
    asked.withLock { $0 = [] }
    let report = try Sync(options).run(in: vault) { _ in self }[0]
    return (report, asked.withLock { $0.filter { $0.hasPrefix("blocks") } })
  }
}

struct AilingRemoteTests {
  let pair: Pair

  init() throws { pair = try Pair() }

  @Test func aFullRemoteIsPrunedWithNoRoomToSpare() throws {
    let full = AilingRemote(pair.remote, capacity: pair.remote.files.count)
    try pair.a.remove(["Pictures"], recursively: true, purging: true)
    try pair.a.put(noise(20_000), at: "new")
    let before = pair.remote.files
    let refused = try full.sync(pair.a).report
    #expect(refused.failures.map { $0.message.remedies.contains(.pruneIfFull) } == [true])
    #expect(!refused.isDone && pair.remote.files == before)

    #expect(try full.sync(pair.a) { $0.prunes = true }.report.problems == [])
    #expect(try Set(pair.paths(.data)) == Set(pair.a.blocks(of: "new").map(\.path)))
    #expect(try pair.newcomer().summary() == pair.a.summary())
    try pair.meet()
  }

  @Test func whatHasHadItsThirtyDaysMakesRoomUnasked() throws {
    try pair.a.remove(["Pictures"], recursively: true, purging: true)
    try pair.a.sync(pair.remote)
    let full = AilingRemote(pair.remote, capacity: pair.remote.files.count)
    try pair.a.put(noise(20_000), at: "new")
    pair.devices[0].clock.advance(seconds: 30 * 86_400 - 1)
    #expect(try !full.sync(pair.a).report.isDone)
    pair.devices[0].clock.advance(seconds: 1)
    #expect(try full.sync(pair.a).report.problems == [])
    #expect(try pair.newcomer().summary() == pair.a.summary())
  }

  @Test func aPruneThatCannotMakeRoomTakesNothingThatIsInUse() throws {
    let full = AilingRemote(pair.remote, capacity: pair.remote.files.count)
    let before = try pair.a.summary()
    try pair.a.put(noise(20_000), at: "new")
    #expect(try full.sync(pair.a) { $0.prunes = true }.report.failures.map(\.kind) == [.failed])
    #expect(try pair.newcomer().summary() == before)
  }

  @Test func aListedBlockThatCannotBeReadFailsACheckAndIsSentAgain() throws {
    let remote = AilingRemote(pair.remote)
    remote.unreadable.withLock { $0 = [pair.paths(.data)[0]] }
    let failures = try remote.sync(pair.a) { $0.checks = true }.report.failures
    #expect(failures.map(\.kind) == [.damaged] && "\(failures)".contains("cannot be read"))
    #expect(remote.unreadable.withLock { $0 } == [])
    #expect(try remote.sync(pair.a) { $0.checks = true }.report.problems == [])
  }

  @Test func anOrdinarySyncReadsFourBlocksBackEachDay() throws {
    try pair.a.put(noise(100_000), at: "film")
    let remote = AilingRemote(pair.remote)
    #expect(try remote.sync(pair.a).read == [])
    for _ in 0..<2 {
      pair.devices[0].clock.advance(seconds: 86_399)
      #expect(try remote.sync(pair.a).read == [])
      pair.devices[0].clock.advance(seconds: 1)
      let (report, read) = try remote.sync(pair.a)
      #expect(read.count == 4 && Set(read).intersection(pair.paths(.data)).count == 4)
      // All that it sends is the root in which the device says that it has been there.
      #expect(report.problems == [] && report.received == 0)
      #expect(report.sent == 2 * pair.a.heap.geometry.blockSize)
    }
    #expect(pair.notices.all == [])
  }

  @Test(arguments: [true, false])
  func theDailyCheckReplacesWhatItFindsDamaged(isUnreadable: Bool) throws {
    try #require(pair.paths(.data).count == 4)
    let (remote, path) = (AilingRemote(pair.remote), pair.paths(.data)[2])
    let sound = pair.remote.files[path]
    if isUnreadable {
      remote.unreadable.withLock { $0 = [path] }
    } else {
      pair.remote.files[path]?[200] ^= 1
    }
    pair.devices[0].clock.advance(seconds: 86_400)
    #expect(try remote.sync(pair.a).report.problems == [])
    #expect(
      pair.notices.all.map { $0.contains(isUnreadable ? "cannot be read" : "has altered") } == [
        true
      ])
    #expect(pair.remote.files[path] == sound && remote.unreadable.withLock { $0 } == [])
  }
}
