import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferCatalog
@testable import CofferKit
@testable import CofferLedger

struct SpaceTests {
  private let device = TestDevice()
  private let vault: Vault
  private var capacity: Int { vault.heap.geometry.capacity }

  init() throws { vault = try device.create() }

  @Test(arguments: [100, 3000, 9000, 12_000, 20_000])
  func filesThatComeOneByOneShareBlocks(size: Int) throws {
    for number in 0..<30 {
      try vault.put(noise(size, seed: number), at: "f\(number)")
      #expect(try vault.files(.data).count <= (number + 1) * size * 6 / 5 / capacity + 4)
    }
    let again = try device.unlock()
    for number in 0..<30 { #expect(try again.bytes(of: "f\(number)") == noise(size, seed: number)) }
    #expect(try again.verify().isSound)
  }

  @Test func aPurgeGivesTheBlocksBack() throws {
    try vault.put(noise(300 * capacity), at: "film")
    try vault.put(noise(10), at: "note")
    try vault.remove(["film"])
    #expect(try vault.files(.data).count > 300)
    try vault.emptyTrash()
    #expect(try vault.files(.data) == vault.files(of: "note"))
  }

  @Test func blocksThatAreHalfEmptyAreRepackedInSteps() throws {
    try device.files.putFolder("/in")
    for number in 0..<800 {
      try device.files.put(noise(4000, seed: number), at: FilePath("/in/\(number)"))
    }
    _ = try vault.put(["/in"])
    let going = try vault.items(in: "in").enumerated().filter { $0.offset % 2 == 0 }.map(
      \.element.path)
    let full = try vault.files(.data).count
    try vault.remove(going, purging: true)
    let first = try vault.files(.data).count
    #expect(first < full && first > full / 2 + 4)
    // Any change goes on with it, in another process too.
    let again = try device.unlock()
    try again.add("login", [.secret("x")])
    #expect(try again.files(.data).count <= full / 2 + 4)
    for item in try again.items(in: "in") {
      #expect(try again.bytes(of: item.path) == noise(4000, seed: Int(item.path.title) ?? -1))
    }
  }

  @Test func itWaitsForNoReaderAndGoesOnLater() throws {
    try vault.put(noise(5 * capacity), at: "film")
    try vault.withoutReclaiming { try vault.remove(["film"], purging: true) }
    #expect(try vault.files(.data).count == 6)
    try device.unlock().perform(ReclaimSpace())
    #expect(try vault.files(.data) == [])
  }

  @Test func aBlockThatNoRecordHereHasNamedIsLeftToCompact() throws {
    let other = device.copy()
    try other.unlock().put(noise(3 * capacity), at: "elsewhere")
    let early = try other.unlock().files(.data)
    for path in early { try device.files.put(other.files.contents(of: path), at: path) }
    try vault.put(noise(capacity), at: "film")
    try vault.remove(["film"], purging: true)
    #expect(try vault.files(.data) == early)
  }

  @Test func protectingAFolderRewritesEachSegmentAboutOnce() throws {
    let items = (0..<1200).map { number in
      var item = IncomingItem(.login, IncomingItem.Version(title: Name("item \(number)")))
      (item.folder, item.current.fields) = (["F"], [("password", noise(10, seed: number))])
      return item
    }
    _ = try vault.perform(ImportItems(items, dryRun: false), from: source(of: []))
    let before = try vault.files(.segment).count
    var watched = vault
    let (files, paths) = (device.files, Paths())
    watched.monitor = Monitor(isCancelled: {
      paths.add(files.paths(under: TestDevice.folder))
      return false
    })
    try watched.protect(folder: "F", with: Password("folder password"))
    let after = try vault.files(.segment).count
    let segments = paths.all.compactMap { BlockName(leading: String("\($0)".dropFirst(7))) }
      .filter { vault.storage.keys.recognize($0, as: [.segment]) != nil }
    #expect(segments.count >= after && segments.count - before < 2 * after)
    let open = try vault.proceed(OpenFolders(with: Password("folder password")))
    #expect(try open.items(in: "F").count == 1200)
    #expect(
      try vault.catalog.read { $0.shared.entries.values.count(where: \.hasEnvelopes) } == 1200)
  }
}

private final class Paths: Sendable {
  private let seen = Mutex<Set<FilePath>>([])

  var all: Set<FilePath> { seen.withLock { $0 } }
  func add(_ paths: [FilePath]) { seen.withLock { $0.formUnion(paths) } }
}
