import CofferAgent
import CofferKit
import CofferKitTestSupport
import Testing

struct ClearanceTests {
  let running: RunningAgent
  let client: AgentClient
  let phrase = String(repeating: "abandon ", count: 11) + "about"

  init() throws {
    running = try RunningAgent()
    client = try running.connect()
    let fields: [Change] = [.secret(phrase), .field("passphrase", "x"), .field("notes", "cold")]
    _ = try client.perform(AddItem("w", type: .wallet, fields, keeping: .usual, replacing: false))
  }

  /// What each way to reveal the wallet fails with.
  func refusals(_ client: AgentClient) -> [CofferError?] {
    [nil, "phrase", "PHRASE", "seed", "Passphrase"].map { field in
      failure { try client.perform(GetValue(of: field, in: "w")) }
    } + [
      failure { try client.perform(GetDetails(of: "w", reveal: true)) },
      failure { try client.perform(GetHistory(of: "w", reveal: true)) },
    ]
  }

  @Test func aProofIsGoodForItsConnectionAndAMinute() throws {
    #expect(refusals(client).allSatisfy { $0?.reason == .proofNeeded })
    try client.prove(running.ticket())
    #expect(refusals(client).allSatisfy { $0 == nil })
    #expect(try client.perform(GetValue(of: nil, in: "w")) == Array(phrase.utf8))
    #expect(try refusals(running.connect()).allSatisfy { $0?.reason == .proofNeeded })
    running.device.clock.advance(seconds: 60)
    #expect(refusals(client).allSatisfy { $0?.reason == .proofNeeded })
  }

  @Test func theSecretKeyTakesAProof() throws {
    #expect(failure { try client.perform(GetSecretKey()) }?.reason == .proofNeeded)
    try client.prove(running.ticket())
    #expect(try client.perform(GetSecretKey()) == running.device.unlock().secretKey.words)
  }

  enum Erasure: CaseIterable { case purge, purgeParent, purgeTrashed, eraseFromTrash, emptyTrash }

  @Test(arguments: Erasure.allCases, [true, false])
  func aLockedFolderIsErasedOnlyOnAProof(by erasure: Erasure, isOpen: Bool) throws {
    try client.perform(AddItem("Top/Safe/a", type: .login, [], keeping: .usual, replacing: false))
    try client.perform(ProtectFolder("Top/Safe", with: Password("folder"), creating: false))
    try client.perform(LockFolder(nil))
    if isOpen { try client.perform(UnlockFolder("Top/Safe", with: Password("folder"))) }
    if ![.purge, .purgeParent].contains(erasure) {
      try client.perform(RemoveItems(["Top", "w"], recursively: true, purging: false))
    }
    func folders() throws -> [Item] {
      try (client.perform(ListFolders()) + client.perform(ListTrash(recursively: true)))
    }
    let before = try folders()
    let top = try #require(before.first { $0.path == "Top" })
    func erase() throws {
      switch erasure {
      case .purge: try client.perform(RemoveItems(["Top/Safe"], recursively: true, purging: true))
      case .purgeParent, .purgeTrashed:
        try client.perform(RemoveItems(["Top"], recursively: true, purging: true))
      case .eraseFromTrash: try client.perform(EraseFromTrash(id: top.id))
      case .emptyTrash: try client.perform(EmptyTrash())
      }
    }
    #expect(failure { try erase() }?.reason == .proofNeeded)
    #expect(try folders() == before)
    try client.prove(running.ticket())
    try erase()
    #expect(try !folders().contains(where: \.isProtected))
  }

  @Test func anotherVaultsPasswordIsNoProof() throws {
    let store = running.device.store
    _ = try store.addVault(password: Password("other"), at: store.keyedHeaders(secretKey: nil))
    #expect(failure { try client.prove(running.ticket("other")) }?.kind == .wrongPassword)
    #expect(refusals(client).allSatisfy { $0?.reason == .proofNeeded })
  }

  @Test func theHistoryStaysGuardedAndTheRestNeedsNoProof() throws {
    #expect(try client.perform(GetValue(of: "notes", in: "w")) == Array("cold".utf8))
    #expect(
      try client.perform(GetDetails(of: "w", reveal: false)).fields.allSatisfy { $0.value == nil })
    _ = try client.perform(
      EditItem("w", [.removeField("phrase"), .removeField("passphrase")], keeping: nil))
    #expect(try client.perform(GetDetails(of: "w", reveal: true)).fields.map(\.name) == ["notes"])
    #expect(
      failure { try client.perform(GetHistory(of: "w", reveal: true)) }?.reason == .proofNeeded)
  }
}
