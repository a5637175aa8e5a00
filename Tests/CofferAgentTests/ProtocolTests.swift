import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferAgent

/// An agent in this process. Its vault, and every path that it is given, is on a simulated disk.
final class ProtocolTests {
  let folder: TemporaryFolder
  let device = TestDevice()
  let vault: Vault
  let address: AgentAddress
  let agent: Agent
  let client: AgentClient

  init() throws {
    folder = try TemporaryFolder()
    vault = try device.create()
    try device.files.put(noise(500), at: "/in/file")
    try vault.add(
      "Work/a",
      [
        .secret("old"), .username("ann"), .addURL("https://example.org"), .addTag("t"),
        .favorite(true), .attach(file: "/in/file"),
      ])
    try vault.edit("Work/a", [.field("raw", bytes: [0, 255])])
    try vault.put(noise(40_000), at: "file")
    address = AgentAddress(folder: folder["run"], name: "test")
    agent = try Agent(vault, at: address, idleSeconds: 300, clock: device.clock)
    client = try #require(try AgentClient(at: address, monitor: Monitor()))
  }

  deinit { agent.lock() }

  @Test func answersAreTheVaultsOwn() throws {
    #expect(
      try client.perform(ListItems(in: .top, recursively: true)) == vault.items(recursively: true))
    for reveal in [true, false] {
      #expect(
        try client.perform(GetHistory(of: "Work/a", reveal: reveal))
          == vault.history(of: "Work/a", reveal: reveal))
    }
    #expect(
      failure { try client.perform(GetValue(of: nil, in: "Work/b")) }
        == failure { try vault.value(of: nil, in: "Work/b") })
    _ = try client.perform(RemoveItems(["file"], recursively: false, purging: false))
    #expect(try client.perform(ListTrash(recursively: true)) == vault.trash(recursively: true))
  }

  @Test func everyKindOfChangeArrives() throws {
    let item = try client.perform(
      EditItem(
        "Work/a",
        [
          .secret("new"), .removeField("raw"), .removeURL("https://example.org"), .addURL("b"),
          .removeTag("t"), .addTag("u"), .detach("file"), .favorite(false),
        ], keeping: nil))
    #expect(item.urls == ["b"] && item.tags == ["u"] && item.fields == ["password"])
    #expect(item.attachments.isEmpty && !item.isFavorite)
    #expect(try vault.text(in: "Work/a") == "new")
  }

  @Test func aClientOfAnAgentThatWasReplacedChangesNeitherVault() throws {
    let other = try TestDevice().create()
    let successor = try Agent(other, at: address, idleSeconds: 300, clock: device.clock)
    defer { successor.lock() }
    #expect(
      failure {
        try client.perform(AddItem("new", type: .login, [], keeping: .usual, replacing: false))
      }
        == .agentLocked)
    #expect(try other.paths().isEmpty && !vault.paths().contains("new"))
    agent.lock()
    #expect(try AgentClient(at: address, monitor: Monitor())?.id == other.id)
  }

  @Test func aStreamWhoseSourceFailsLeavesNothing() throws {
    let before = device.blocks
    var sent = 0
    #expect(throws: Cancelled.self) {
      try client.perform(PutStream(at: "half", keeping: .usual, ifTaken: .refuse)) { _, range in
        guard sent < 200_000 else { throw Cancelled() }
        sent += range.count
        return range.count
      }
    }
    #expect(device.blocks == before)
  }

  @Test(arguments: [true, false])
  func aStreamThatPausesIsCutOffByALockOrByIdleness(isIdle: Bool) throws {
    let before = device.blocks
    let error = failure {
      try client.perform(PutStream(at: "slow", keeping: .usual, ifTaken: .refuse)) { _, _ in
        if isIdle { device.clock.advance(seconds: 300) } else { agent.lock() }
        try waitUntil("the agent gives up") { agent.state.isOver }
        return 0
      }
    }
    #expect(error == .lockedMeanwhile && device.blocks == before)
  }

  @Test func aReaderGetsOnlyWhatWasOnItsWayAtALock() throws {
    try vault.put(noise(8 << 20), at: "film")
    var parts = 0
    let error = failure {
      try client.perform(ReadFile("film")) { _ in
        parts += 1
        agent.lock()
      }
    }
    #expect(error == .lockedMeanwhile && parts <= 2)
  }

  @Test func noRequestTrapsTheAgentOrHarmsTheVault() throws {
    // The delays that wrong folder passwords earn must not lock it.
    let patient = try Agent(vault, at: address, idleSeconds: 1 << 30, clock: device.clock)
    defer { patient.lock() }
    var random = SeededGenerator(seed: 1)
    var replies = 0
    for (name, whole) in try sampleRequests() {
      for round in 0..<40 {
        var body = whole
        if round > 0 { body[random.number(below: body.count)] = random.bytes(1)[0] >> (round % 8) }
        if try RawClient(at: address).send(Frame.head(of: name) + body).answer == .reply {
          replies += 1
        }
      }
    }
    #expect(replies > 50)
    #expect(try AgentClient(at: address, monitor: Monitor())?.perform(Verify()).isSound == true)
  }

}
