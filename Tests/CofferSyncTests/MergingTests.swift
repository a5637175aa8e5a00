import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct MergingTests {
  @Test func joiningBringsEverythingAndThenNothingMoves() throws {
    let pair = try Pair()
    #expect(try pair.b.bytes(of: "Pictures/photo") == Pair.photo)
    let before = pair.remote.files
    for vault in [pair.a, pair.b] {
      let report = try vault.sync(pair.remote)
      #expect(report.isDone && report.sent == 0 && report.received == 0)
      #expect(try vault.remotes().map(\.isBehind) == [false])
    }
    #expect(pair.remote.files == before)
    #expect(pair.notices.all == [])
  }

  @Test func changesToTwoFieldsBothSurviveASlowClock() throws {
    let pair = try Pair()
    pair.devices[1].clock.now = pair.devices[1].clock.now.adding(seconds: -86_400)
    try pair.a.edit("mail", [.secret("new")])
    try pair.b.edit("mail", [.field("notes", "second")])
    #expect(try pair.meet().conflicts == [])
    #expect(try pair.b.text(in: "mail") == "new")
    #expect(try pair.a.text(of: "notes", in: "mail") == "second")
  }

  @Test func aTrueConflictIsAnnouncedKeptAndResolved() throws {
    let pair = try Pair()
    try pair.a.edit("mail", [.secret("from a")])
    try pair.b.edit("mail", [.secret("from b")])
    #expect(try pair.meet().conflicts == ["mail"])
    #expect(try pair.a.conflicts(reveal: false)[0].choices.map(\.value) == [nil, nil])
    let values = try pair.a.conflicts(reveal: true)[0].choices.map {
      ByteString($0.value ?? []).text
    }
    #expect(values.sorted() == ["from a", "from b"])
    #expect(failure { try pair.a.resolve("mail", field: nil, choice: 3) }?.kind == .invalid)
    #expect(try pair.a.resolve("mail", field: "password", choice: 2) == 1)
    try pair.meet()
    #expect(try pair.b.text(in: "mail") == values[1])
    #expect(try pair.b.conflicts(reveal: false) == [])
  }

  @Test func foldersOfOneNameBecomeOne() throws {
    let pair = try Pair()
    try pair.a.put([1], at: "Taxes/a")
    try pair.b.put([2], at: "Taxes/b")
    try pair.meet()
    #expect(try pair.a.paths().filter { $0.hasPrefix("Taxes") } == ["Taxes", "Taxes/a", "Taxes/b"])
  }

  @Test func aRetitledPhotoSurvivesAPurgeWithItsContent() throws {
    let pair = try Pair()
    try pair.a.remove(["Pictures/photo"], purging: true)
    try pair.a.compact()
    try pair.a.sync(pair.remote) { $0.prunes = true }
    #expect(pair.paths(.data) == [])
    try pair.b.move(["Pictures/photo"], to: "Pictures/beach")
    try pair.meet()
    #expect(try pair.a.bytes(of: "Pictures/beach") == Pair.photo)
  }

  @Test func aPurgeReachesEveryDeviceAndLeavesTheRemoteAMonthLater() throws {
    let pair = try Pair()
    try pair.a.remove(["Pictures"], recursively: true, purging: true)
    try pair.meet()
    #expect(try pair.b.paths() == ["mail"])
    pair.devices[0].clock.advance(seconds: 29 * 86_400)
    try pair.a.sync(pair.remote)
    #expect(pair.paths(.data) != [])
    pair.devices[0].clock.advance(seconds: 86_400)
    try pair.a.sync(pair.remote)
    #expect(pair.paths(.data) == [])
  }

  @Test func foldersMovedIntoEachOtherStayReachable() throws {
    let pair = try Pair()
    try pair.a.put([1], at: "Other/file")
    try pair.meet()
    try pair.a.move(["Other"], to: "Pictures/Other")
    try pair.b.move(["Pictures"], to: "Other/Pictures")
    try pair.meet()
    #expect(try pair.a.paths().count { $0.hasSuffix("/file") || $0.hasSuffix("/photo") } == 2)
  }

  @Test func aDeviceThatWasAwayForAYearCatchesUp() throws {
    let pair = try Pair()
    try pair.b.edit("Pictures/photo", [.addTag("kept")])
    for month in 0..<12 {
      for number in 0..<8 {
        try pair.a.add(ItemPath(names: ["Logins", Name("\(month)-\(number)")]), [.secret("x")])
      }
      try pair.a.put(noise(9000, seed: month), at: "monthly", replacing: true)
      try pair.a.emptyTrash()
      try pair.a.compact()
      pair.devices[0].clock.advance(seconds: 31 * 86_400)
      #expect(try pair.a.sync(pair.remote).problems == [])
    }
    try pair.meet()
    #expect(try pair.b.bytes(of: "monthly") == noise(9000, seed: 11))
    #expect(try pair.a.item(at: "Pictures/photo").tags == ["kept"])
  }

  @Test func aClonedDeviceIsJustAnother() throws {
    var pair = try Pair()
    pair.b = try pair.devices[0].copy().unlock()
    try pair.a.add("a", [.secret("a")])
    try pair.b.add("b", [.secret("b")])
    try pair.meet()
    #expect(try pair.a.paths() == ["Pictures", "Pictures/photo", "a", "b", "mail"])
  }

  @Test func anEditSendsOnlyARootOnceTheCatalogHasSegments() throws {
    let pair = try Pair()
    try pair.a.perform(
      AddLogins((0..<300).map { (ItemPath(names: ["Logins", Name("\($0)")]), [.secret("x")]) }))
    try pair.meet()
    #expect(pair.paths(.segment).count > 4)
    for (vault, other) in [(pair.a, pair.b), (pair.b, pair.a)] {
      try vault.edit("Logins/7", [.secret(vault.id + "\(vault.keyed.header.id)")])
      let twoBlocks = 2 * vault.heap.geometry.blockSize
      #expect(try vault.sync(pair.remote).sent == twoBlocks)
      let report = try other.sync(pair.remote)
      #expect(report.received == twoBlocks / 2 && report.sent == 0 && report.changed == 1)
    }
  }

  @Test func aCompactionFreesSpaceOnTheOtherDeviceToo() throws {
    let pair = try Pair()
    // With a file being read, nothing is repacked unasked.
    try pair.a.catalog.holdingBlocks {
      for number in 0..<8 {
        try pair.a.put(noise(500, seed: number), at: ItemPath(names: ["Small", Name("\(number)")]))
      }
      try pair.meet()
    }
    let before = pair.devices[1].blocks.count
    try pair.a.compact()
    try pair.meet()
    #expect(pair.devices[1].blocks.count <= before - 6)
  }

  @Test func aDryRunChangesNothingAndForetellsTheSync() throws {
    let pair = try Pair()
    try pair.a.put(noise(30_000), at: "new")
    try pair.a.sync(pair.remote)
    try pair.b.add("b", [.secret("b")])
    let (files, store) = (pair.remote.files, pair.devices[1].files.snapshot())
    let planned = try pair.b.sync(pair.remote) { $0.isDryRun = true }
    #expect(pair.remote.files == files && pair.devices[1].files.snapshot() == store)
    let done = try pair.b.sync(pair.remote)
    #expect(planned.sent == done.sent && planned.changed == done.changed && planned.received > 0)
  }

  @Test func whatOneRemoteBringsGoesOnToTheOthers() throws {
    let pair = try Pair()
    let (first, disk) = (pair.remote, TestRemote("disk"))
    try pair.a.perform(RemoveRemote(Name(first.name)))
    for remote in [disk, first] { try pair.a.add(remote) }
    try pair.b.add("b", [.secret("b")])
    try pair.b.sync(first)
    let reports = try Sync().run(in: pair.a) { $0 == "disk" ? disk : first }
    #expect(reports.flatMap(\.problems) == [])
    let third = try TestDevice().join(disk, like: pair.a)
    try third.sync(disk)
    #expect(try third.text(in: "b") == "b")
  }

  @Test func joiningLeavesAStoresOtherVaultsAlone() throws {
    let (pair, device) = (try Pair(), TestDevice())
    try device.create("another").add("own", [.secret("own")])
    try device.join(pair.remote, like: pair.a).sync(pair.remote)
    #expect(try device.unlock().summary() == pair.a.summary())
    #expect(try device.unlock("another").paths() == ["own"])
    #expect(
      failure { try TestDevice().join(pair.remote, like: pair.a, password: "no") }?.kind
        == .wrongPassword)
    let taken = TestDevice()
    try taken.create()
    #expect(failure { try taken.join(pair.remote, like: pair.a) }?.kind == .conflict)
  }
}
