import CofferBlocks
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit
@testable import CofferSync

/// Syncs that do not list the remote, and what makes one do so after all.
struct GlanceTests {
  let pair: Pair

  init() throws {
    pair = try Pair()
    try pair.meet()
  }

  var markers: [String] { pair.remote.files.keys.filter { Marker.root(leading: $0) != nil } }

  /// What a sync that goes well asks of the remote.
  @discardableResult
  func cost(of vault: Vault, sourceLocation: SourceLocation = #_sourceLocation) throws -> Cost {
    try pair.remote.cost {
      let problems = try vault.sync(pair.remote).problems
      #expect(problems == [], sourceLocation: sourceLocation)
    }
  }

  @Test func nothingToDoAndOneEditTakeAFewRequests() throws {
    try pair.a.put(noise(3_000_000), at: "film")
    try pair.meet()
    #expect(try cost(of: pair.a) == Cost(requests: 6))
    try pair.a.edit("mail", [.secret("new")])
    #expect(try cost(of: pair.a) == Cost(requests: 9) && cost(of: pair.b) == Cost(requests: 7))
    try pair.b.put([1, 2, 3], at: "small")
    #expect(try cost(of: pair.b) == Cost(requests: 10) && cost(of: pair.a) == Cost(requests: 8))
    #expect(try pair.b.text(in: "mail") == "new" && pair.a.bytes(of: "small") == [1, 2, 3])
    #expect(try pair.newcomer().summary() == pair.a.summary())
    #expect(pair.notices.all == [] && markers.count == 1)
  }

  @Test func aSecondRemoteIsNotListedForTheSignEither() throws {
    let second = TestRemote("second")
    try pair.a.add(second)
    try pair.a.sync(second)
    let cost = try second.cost {
      _ = try Sync().run(in: pair.a, through: [pair.remote, second].connector)
    }
    #expect(cost == Cost(requests: 9))
  }

  @Test(arguments: [true, false], [true, false])
  func theSignAloneStopsASync(hasEdit: Bool, isAtOtherRemote: Bool) throws {
    let second = TestRemote("second")
    try pair.a.add(second)
    try pair.a.sync(second)
    try pair.meet()
    if hasEdit { try pair.a.edit("mail", [.secret("new")]) }
    (isAtOtherRemote ? second : pair.remote).files[pair.a.storage.signs.stop.path] = [0]
    let before = [pair.remote.files, second.files]
    let reports = try Sync().run(in: pair.a, through: [pair.remote, second].connector)
    #expect(reports.map(\.lag) == [.key, .key] && [pair.remote.files, second.files] == before)
  }

  @Test func theDailyListingFindsALoss() throws {
    let path = pair.paths(.data)[0]
    let block = pair.remote.files.removeValue(forKey: path)
    #expect(try cost(of: pair.a).listings == 0 && pair.remote.files[path] == nil)
    pair.devices[0].clock.advance(seconds: 86_400)
    #expect(try cost(of: pair.a).listings == 1 && pair.remote.files[path] == block)
    #expect(pair.notices.all.map { $0.contains("has lost blocks") } == [true])
    #expect(try cost(of: pair.a).listings == 0)
  }

  @Test func aMarkerThatHasGoneIsWrittenAgain() throws {
    let before = pair.remote.files
    pair.remote.files[markers[0]] = nil
    #expect(try cost(of: pair.a).listings == 1 && pair.remote.files == before)
    #expect(try cost(of: pair.a).listings == 0 && pair.notices.all == [])
  }

  @Test func aMarkerWaitsUpToADayForItsRoot() throws {
    pair.remote.files[Marker.path(of: pair.a.storage.keys.mintPair(.root)[0].name)] = [0]
    #expect(try cost(of: pair.a).listings == 1 && markers.count == 2)
    pair.devices[0].clock.advance(seconds: 86_400)
    #expect(try cost(of: pair.a).listings == 1 && markers.count == 1)
    #expect(try cost(of: pair.a).listings == 0 && pair.notices.all == [])
  }

  @Test func aBlockThatTheNewRootDoesNotNameIsSentAgain() throws {
    try pair.b.remove(["Pictures/photo"], purging: true)
    try pair.b.sync(pair.remote) { $0.prunes = true }
    try pair.a.edit("Pictures/photo", [.field("notes", "keep")])
    #expect(try cost(of: pair.a).listings == 0)
    #expect(try pair.newcomer().bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func aPurgeAndPruneBetweenTheGlanceAndTheRootAreMadeGood() throws {
    try pair.a.edit("Pictures/photo", [.field("notes", "keep")])
    pair.remote.before("put") { [b = pair.b, remote = pair.remote] in
      try b.remove(["Pictures/photo"], purging: true)
      try b.sync(remote) { $0.prunes = true }
    }
    try cost(of: pair.a)
    try #require(pair.paths(.data) == [])
    #expect(try cost(of: pair.a).listings == 1)
    #expect(try pair.newcomer().bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func aPruneThatTakesBlocksAheadOfTheirRootIsMadeGood() throws {
    try pair.a.put([1, 2, 3], at: "new")
    let path = try pair.a.blocks(of: "new")[0].path
    pair.remote.before("put", skipping: 1) {
      [b = pair.b, remote = pair.remote] in try b.sync(remote) { $0.prunes = true }
    }
    try cost(of: pair.a)
    try #require(pair.remote.files[path] == nil)
    #expect(try cost(of: pair.a).listings == 1)
    #expect(try pair.newcomer().bytes(of: "new") == [1, 2, 3])
  }

  @Test func aRemovalThatAFileSyncToolCarriesLateIsMadeGood() throws {
    let blocks = pair.remote.files.filter { pair.paths(.data).contains($0.key) }
    try pair.b.catalog.holdingBlocks { _ = try pair.b.remove(["Pictures/photo"], purging: true) }
    try pair.b.catalog.holdingBlocks { _ = try pair.b.sync(pair.remote) { $0.prunes = true } }
    pair.remote.files.merge(blocks) { $1 }
    try pair.a.edit("Pictures/photo", [.field("notes", "keep")])
    try cost(of: pair.a)
    for path in blocks.keys { pair.remote.files[path] = nil }
    #expect(try cost(of: pair.b).listings == 1)
    #expect(try pair.newcomer().bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test func theOutboxAndTheSyncsAfterItListNothing() throws {
    try RemoteList(of: pair.a.local).setAutomatic(true, for: "remote")
    try pair.a.put([1, 2, 3], at: "late")
    var outbox = try Outbox(decoding: try #require(try pair.a.perform(PackOutbox())).encoded[...])
    let sending = pair.remote.cost {
      outbox.send(from: pair.devices[0].files, through: [pair.remote].connector)
    }
    #expect(outbox.isEmpty && sending == Cost(requests: 12))
    let rest = try pair.remote.cost {
      let hasArrived = try Arrival(of: pair.a.local).isComplete(at: pair.remote)
      #expect(hasArrived)
      try pair.meet()
    }
    #expect(try rest.listings == 0 && pair.b.bytes(of: "late") == [1, 2, 3])
    #expect(pair.notices.all == [] && markers.count == 1)
  }

  /// The notes on the larger do not fit into a root, and the sketch cannot tell them.
  @Test(arguments: [20_000, 5_000_000])
  func allThatWasPurgedGoesAfterThirtyDaysAndNoSooner(size: Int) throws {
    let kept = pair.paths(.data)
    try pair.a.put(noise(size), at: "film")
    try pair.a.sync(pair.remote)
    let all = pair.paths(.data)
    try pair.a.remove(["film"], purging: true)
    try cost(of: pair.a)
    pair.devices[0].clock.advance(seconds: 29 * 86_400)
    try cost(of: pair.devices[0].unlock())
    #expect(pair.paths(.data) == all)
    pair.devices[0].clock.advance(seconds: 86_400)
    try cost(of: pair.devices[0].unlock())
    #expect(pair.paths(.data) == kept)
    let notes = try pair.a.catalog.read { try Grace(at: $0.shared.remotes[0], in: $0.shared).noted }
    #expect(notes == [])
    try pair.meet()
    #expect(!pair.notices.all.contains { $0.contains("remote") })
  }

  @Test func aBlockThatIsUsedAgainGetsThirtyDaysAnew() throws {
    let all = pair.paths(.data)
    try pair.a.remove(["Pictures/photo"], purging: true)
    try cost(of: pair.a)
    pair.devices[0].clock.advance(seconds: 29 * 86_400)
    try cost(of: pair.a)
    try pair.b.edit("Pictures/photo", [.field("notes", "keep")])
    try pair.meet()
    try pair.a.remove(["Pictures/photo"], purging: true)
    try cost(of: pair.a)
    pair.devices[0].clock.advance(seconds: 29 * 86_400)
    try cost(of: pair.a)
    #expect(pair.paths(.data) == all)
  }

  @Test func aPullOutlastsACommitThatRemovesTheSegmentsBothSidesHad() throws {
    try pair.a.perform(
      AddLogins((0..<200).map { (ItemPath(names: ["Logins", Name("\($0)")]), [.secret("x")]) }))
    try pair.meet()
    try pair.b.edit("mail", [.secret("new")])
    try pair.b.sync(pair.remote)
    pair.remote.before("get") { [a = pair.a] in
      try a.catalog.write { try $0.renew(segments: true) }
    }
    try cost(of: pair.a)
    #expect(try pair.a.text(in: "mail") == "new" && pair.notices.all == [])
    try pair.meet()
  }
}
