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
    #expect(try client.items(in: .top, recursively: true) == vault.items(recursively: true))
    #expect(try client.storeSecretKey().words == vault.secretKey.words)
    for reveal in [true, false] {
      #expect(
        try client.history(of: "Work/a", reveal: reveal)
          == vault.history(of: "Work/a", reveal: reveal))
    }
    #expect(
      failure { try client.value(of: nil, in: "Work/b") }
        == failure { try vault.value(of: nil, in: "Work/b") })
    _ = try client.remove(["file"], recursively: false, purging: false)
    #expect(try client.trash(recursively: true) == vault.trash(recursively: true))
  }

  @Test func everyKindOfChangeArrives() throws {
    let item = try client.edit(
      "Work/a",
      [
        .secret("new"), .removeField("raw"), .removeURL("https://example.org"), .addURL("b"),
        .removeTag("t"), .addTag("u"), .detach("file"), .favorite(false),
      ], keeping: nil)
    #expect(item.urls == ["b"] && item.tags == ["u"] && item.fields == ["password"])
    #expect(item.attachments.isEmpty && !item.isFavorite)
    #expect(try vault.text(in: "Work/a") == "new")
  }

  @Test func aClientOfAnAgentThatWasReplacedChangesNeitherVault() throws {
    let other = try TestDevice().create()
    let successor = try Agent(other, at: address, idleSeconds: 300, clock: device.clock)
    defer { successor.lock() }
    #expect(
      failure { try client.add("new", type: .login, [], keeping: .usual, replacing: false) }
        == .agentLocked)
    #expect(try other.paths().isEmpty && !vault.paths().contains("new"))
    agent.lock()
    #expect(try AgentClient(at: address, monitor: Monitor())?.id == other.id)
  }

  @Test func aStreamWhoseSourceFailsLeavesNothing() throws {
    let before = device.blocks
    var sent = 0
    #expect(throws: Cancelled.self) {
      try client.put(at: "half", keeping: .usual, date: nil, replacing: false) { _, range in
        guard sent < 200_000 else { throw Cancelled() }
        sent += range.count
        return range.count
      }
    }
    #expect(device.blocks == before)
  }

  @Test(arguments: [true, false])
  func aStreamThatPausesOutlastsIdlenessButNotALock(isIdle: Bool) throws {
    let error = failure {
      try client.put(at: "slow", keeping: .usual, date: nil, replacing: false) { _, _ in
        if isIdle {
          device.clock.advance(seconds: 300)
          pause(for: .milliseconds(600))  // Time for the agent to look at its clock.
        } else {
          agent.lock()
          try waitUntil("the agent gives up") {
            device.clock.advance(seconds: 1)
            return agent.state.isOver
          }
        }
        return 0
      }
    }
    #expect(error == (isIdle ? nil : .inputStalled))
    #expect(try vault.paths().contains("slow") == isIdle)
  }

  @Test func noRequestTrapsTheAgentOrHarmsTheVault() throws {
    // The delays that wrong folder passwords earn must not lock it.
    let patient = try Agent(vault, at: address, idleSeconds: 1 << 30, clock: device.clock)
    defer { patient.lock() }
    var random = SeededGenerator(seed: 1)
    let path: ItemPath = "Work/a"
    let (file, none) = ("file" as ItemPath, Name?.none)
    let changes = [Change.secret("x"), .addTag("t"), .addURL("u"), .attach(file: "/in/file")]
    let login = GitLogin(url: "https://example.org/a", username: "ann", password: "p")
    let shapes: [[UInt8]] = [
      [], ByteWriter.encode { $0.values(path, true) },
      ByteWriter.encode { $0.values("raw" as String?, path) },
      ByteWriter.encode { $0.values("new" as ItemPath, ItemType.login, changes, true) },
      ByteWriter.encode { $0.values(path, changes, Keeping?.none) },
      ByteWriter.encode { $0.values(Int.min, path) },
      ByteWriter.encode { $0.values(Int.max, path) },
      ByteWriter.encode { $0.values(file, none, Optional(Int.min..<Int.max)) },
      ByteWriter.encode { $0.values(file, none, Optional(-9..<(-1))) },
      ByteWriter.encode { $0.values(file, "/out" as FilePath, true) },
      ByteWriter.encode { $0.values(["/in" as FilePath], [none], path, false, true) },
      ByteWriter.encode {
        $0.values(["/in" as FilePath], ["" as Name?], ItemPath.top, false, true)
      },
      ByteWriter.encode { $0.values([ItemPath.top], ItemPath.top, true) },
      ByteWriter.encode { $0.values([path], false, false) }, login.encoded,
    ]
    var replies = 0
    for round in 0..<4 {
      for operation in Operation.allCases where operation != .lock {
        for var arguments in shapes {
          if round > 0 && !arguments.isEmpty {
            arguments[random.number(below: arguments.count)] = random.bytes(1)[0] >> (round * 2)
          }
          if round == 3 { arguments += random.bytes(20) }
          if try isAnswered(operation, arguments) { replies += 1 }
        }
      }
    }
    #expect(replies > 100)
    #expect(try AgentClient(at: address, monitor: Monitor())?.verify().isSound == true)
  }

  /// Whether a request gets a reply, and not a failure or the end of its connection.
  private func isAnswered(_ operation: Operation, _ arguments: [UInt8]) throws -> Bool {
    let socket = try #require(try Socket(connectingTo: address.socket))
    try socket.send([Operation.version, operation.rawValue], arguments[...])
    while let kind = try socket.receive(limit: 1 << 20)?.first.flatMap(Answer.init) {
      if kind == .wantData { try socket.send([1]) }
      if kind == .reply || kind == .failure { return kind == .reply }
    }
    return false
  }
}
