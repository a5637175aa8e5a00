import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferSync

/// Blocks that a remote gives up at once, since all that they held has been moved.
struct VacatedTests {
  let pair: Pair
  let block: BlockName

  /// The remote has a small file in a block of its own, of which only A knows.
  init() throws {
    pair = try Pair()
    try pair.a.put([1, 2, 3], at: "small")
    block = try pair.a.blocks(of: "small")[0]
    try pair.a.sync(pair.remote)
  }

  /// Puts small files until that block has been repacked, and syncs.
  @Sendable func vacate() throws {
    for number in 0..<3 where try pair.a.blocks(of: "small") == [block] {
      try pair.a.put([4], at: ItemPath(names: [Name("more \(number)")]))
    }
    let problems = try pair.a.sync(pair.remote).problems
    #expect(problems == [] && pair.remote.files[block.path] == nil)
  }

  func expectAllWhole() throws {
    try pair.meet()
    #expect(try pair.newcomer().bytes(of: "small") == [1, 2, 3] && pair.notices.all == [])
  }

  @Test func smallFilesThatAreSentOneByOneTakeLittleMoreThanTheirSize() throws {
    let (before, size) = (pair.paths(.data).count, pair.a.heap.geometry.blockSize)
    let cost = try pair.remote.cost {
      for number in 0..<30 {
        try pair.a.put(noise(size / 20, seed: number), at: ItemPath(names: [Name("\(number)")]))
        try pair.a.sync(pair.remote)
      }
    }
    #expect(cost.listings == 0 && pair.paths(.data).count <= before + 4)
    try expectAllWhole()
  }

  @Test func aListingFindsThemToo() throws {
    pair.devices[0].clock.advance(seconds: 86_400)
    #expect(try pair.remote.cost(of: vacate).listings == 1)
    try expectAllWhole()
  }

  @Test(arguments: [true, false])
  func aDeviceThatWasAboutToFetchOneTakesTheNewRoot(isListing: Bool) throws {
    if isListing { pair.devices[1].clock.advance(seconds: 86_400) }
    pair.remote.before("get \(block.path)", vacate)
    #expect(try pair.b.sync(pair.remote).problems == [] && pair.remote.files[block.path] == nil)
    #expect(try pair.b.bytes(of: "small") == [1, 2, 3])
    try expectAllWhole()
  }

  @Test func aCheckThatWasAboutToReadOneRaisesNoAlarm() throws {
    try pair.b.sync(pair.remote)
    pair.remote.before("get \(block.path)", vacate)
    #expect(try pair.b.sync(pair.remote) { $0.checks = true }.problems == [])
    #expect(pair.remote.files[block.path] == nil)
    try expectAllWhole()
  }

  @Test func aConcurrentRootThatNamesOneMergesWithTheMove() throws {
    try pair.meet()
    try pair.b.edit("small", [.field("notes", "kept")])
    pair.remote.before("put", vacate)
    #expect(try pair.b.sync(pair.remote).problems == [] && pair.paths(.root).count == 4)
    let newcomer = try pair.newcomer()
    #expect(try newcomer.bytes(of: "small") == [1, 2, 3] && newcomer.verify().isSound)
    try expectAllWhole()
    #expect(try pair.a.text(of: "notes", in: "small") == "kept")
  }

  @Test func noneGoesWhileARootThereCannotBeRead() throws {
    let stranger = pair.a.storage.keys.mintPair(.root)[0].name
    pair.remote.files[stranger.path] = noise(pair.a.heap.geometry.blockSize)
    pair.remote.files[Marker.path(of: stranger)] = Marker.contents
    for number in 0..<3 { try pair.a.put([4], at: ItemPath(names: [Name("more \(number)")])) }
    try #require(try pair.a.blocks(of: "small") != [block])
    #expect(try pair.a.sync(pair.remote).isDone && pair.remote.files[block.path] != nil)
  }
}
