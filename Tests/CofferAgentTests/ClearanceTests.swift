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
