import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferSync

struct OutboxTests {
  var pair: Pair

  init() throws {
    pair = try Pair()
    try RemoteList(of: pair.a.local).setAutomatic(true, for: "remote")
  }

  /// As the process that sends it gets it.
  func pack() throws -> Outbox {
    try Outbox(decoding: try #require(try pair.a.perform(PackOutbox())).encoded[...])
  }

  /// Returns whether nothing is left to try.
  @discardableResult
  func send(_ packed: Outbox, to others: TestRemote...) -> Bool {
    var outbox = packed
    let all = [pair.remote] + others
    outbox.send(from: pair.devices[0].files) { name in
      try #require(all.first { Name($0.name) == name })
    }
    return outbox.isEmpty
  }

  var hasArrived: Bool {
    get throws { try Arrival(of: pair.a.local).isComplete(at: pair.remote) }
  }

  func change() throws {
    try pair.a.edit("mail", [.secret("new")])
    try pair.a.put(noise(200_000), at: "late")
  }

  @Test func nothingIsPackedUnlessAnAutomaticRemoteIsBehind() throws {
    #expect(try pair.a.perform(PackOutbox()) == nil)
    try pair.b.add("more", [])
    #expect(try pair.b.perform(PackOutbox()) == nil)
  }

  @Test(arguments: 0...2, [true, false])
  func itArrivesRemovesNothingAndIsTidiedInSilence(syncsElsewhere: Int, isSenderFirst: Bool) throws
  {
    for number in 0..<syncsElsewhere {
      try pair.b.add("theirs \(number)", [])
      try pair.b.sync(pair.remote)
    }
    try change()
    let before = pair.remote.files
    #expect(try !hasArrived)
    #expect(send(try pack()))
    #expect(try hasArrived && before.allSatisfy { pair.remote.files[$0] == $1 })
    #expect(try pair.newcomerOfCopy().text(in: "mail") == "new")
    if !isSenderFirst {
      try pair.b.add("later", [])
      #expect(try pair.b.sync(pair.remote).problems == [] && pair.b.text(in: "mail") == "new")
      #expect(try hasArrived)
    }
    try pair.meet()
    #expect(pair.notices.all == [] && pair.paths(.root).count == 2)
  }

  @Test func severalLocksWithNoSyncBetweenAreTidiedToo() throws {
    for round in 0..<3 {
      for number in 0..<40 { try pair.a.add("\(round) \(number)", [.secret(noise(200).hex)]) }
      send(try pack())
    }
    #expect(try pair.b.sync(pair.remote).problems == [] && pair.b.summary() == pair.a.summary())
    try pair.meet()
    #expect(pair.notices.all == [] && pair.paths(.root).count == 2)
  }

  @Test(arguments: [0, 1, 5])
  func noRootGoesBeforeItsBlocksAndASecondTryGoesOn(steps: Int) throws {
    try change()
    let (outbox, roots) = (try pack(), pair.paths(.root))
    pair.remote.stepsLeft = steps
    #expect(!send(outbox) && pair.paths(.root) == roots)
    pair.remote.stepsLeft = nil
    #expect(try send(outbox) && hasArrived)
    try pair.meet()
    #expect(pair.notices.all == [])
  }

  @Test func noRootGoesIfTheStoreHasDroppedABlockSince() throws {
    try change()
    let (outbox, roots) = (try pack(), pair.paths(.root))
    try pair.a.heap.remove([try pair.a.blocks(of: "late")[0]], durably: false)
    #expect(send(outbox) && pair.paths(.root) == roots)
  }

  @Test func anEmptiedPlaceIsLeftAlone() throws {
    try change()
    pair.remote.files = [:]
    #expect(send(try pack()) && pair.remote.files.isEmpty)
  }

  @Test func aNewerKeyAtOneRemoteStopsAllOfThem() throws {
    let second = TestRemote("second")
    try AddRemote.add(
      "second", second, password: Password(TestDevice.password), automatic: true, to: pair.a)
    try pair.a.sync(second)
    let old = pair.remote.files
    try pair.b.rotateKey(newPassword: Password("another")).sync(pair.remote)
    // The storage keeps the old slots, so only the sign tells.
    pair.remote.files.merge(old) { new, _ in new }
    try change()
    let before = [pair.remote.files, second.files]
    #expect(send(try pack(), to: second) && [pair.remote.files, second.files] == before)
  }

  @Test func aKeyThatTheRemoteHasNotHeardOfWaitsForASync() throws {
    let rotated = try pair.a.rotateKey(newPassword: Password("another"))
    #expect(try rotated.perform(PackOutbox()) == nil)
  }
}

extension Pair {
  /// A new device that has joined a copy of the remote, and so has left this one as it is.
  fileprivate func newcomerOfCopy() throws -> Vault {
    let copy = TestRemote(files: remote.files)
    let vault = try TestDevice().join(copy, like: a)
    #expect(try vault.sync(copy).problems == [] && vault.verify().isSound)
    return vault
  }
}
