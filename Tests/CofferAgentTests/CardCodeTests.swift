import CofferCrypto
import CofferKitTestSupport
import CofferTestSupport
import Testing

@testable import CofferAgent
@testable import CofferKit

struct CardCodeTests {
  let running: RunningAgent
  let client: AgentClient
  let card: Item
  let code = Array("737".utf8)

  init() throws {
    running = try RunningAgent()
    client = try running.connect()
    card = try client.perform(
      AddItem("Cards/a", type: .card, [.secret("4111")], keeping: .usual, replacing: false))
  }

  var isHeld: Bool {
    get throws {
      let id = try #require(Identifier(hex: card.id.utf8))
      return try running.agent.state.withVault { $0.state.codes.holds(id) }
    }
  }

  @Test func itIsShownAndFollowsTheCardButIsNeverWritten() throws {
    let before = running.device.files.snapshot()
    _ = try client.perform(HoldCode(code, for: "Cards/a"))
    #expect(running.device.files.snapshot() == before)
    _ = try client.perform(MoveItems(["Cards/a"], to: "b", replacing: false))
    _ = try client.perform(EditItem("b", [.addTag("bank")], keeping: nil))
    #expect(try running.connect().perform(GetValue(of: "CVV", in: "b")) == code)
    #expect(try client.perform(GetValue(of: nil, in: "b")) == Array("4111".utf8))
    #expect(try client.perform(GetDetails(of: "b", reveal: true)).fields[0].value == code)
    #expect(
      try client.perform(GetDetails(of: "b", reveal: false)).fields.map(\.value) == [nil, nil])
    #expect(try running.device.unlock().item(at: "b").fields == ["number"])

  }

  @Test(arguments: [true, false], [true, false])
  func itGoesWithTheCard(purging: Bool, byAgent: Bool) throws {
    _ = try client.perform(HoldCode(code, for: "Cards/a"))
    #expect(try isHeld)
    let remover: any VaultAccess = try byAgent ? client : running.device.unlock()
    _ = try remover.perform(RemoveItems(["Cards"], recursively: true, purging: purging))
    if !byAgent { _ = try client.perform(SearchItems("a")) }
    #expect(try !isHeld)
  }

  @Test func savingOrRemovingTheCodeEndsIt() throws {
    _ = try client.perform(HoldCode(code, for: "Cards/a"))
    _ = try client.perform(EditItem("Cards/a", [.removeField("cvc")], keeping: nil))
    #expect(failure { try client.perform(GetValue(of: "code", in: "Cards/a")) }?.kind == .notFound)
    _ = try client.perform(HoldCode(code, for: "Cards/a"))
    _ = try client.perform(EditItem("Cards/a", [.field("code", "123")], keeping: nil))
    #expect(try client.perform(GetValue(of: "code", in: "Cards/a")) == Array("123".utf8))
  }

  @Test func onlyAShortCodeOfACardIsTaken() throws {
    #expect(failure { try client.perform(HoldCode(code, for: "Cards")) } == .notACardCode)
    for size in [0, 33] {
      #expect(
        failure { try client.perform(HoldCode(noise(size), for: "Cards/a")) }?.kind == .invalid)
    }
    #expect(try !isHeld)
  }
}
