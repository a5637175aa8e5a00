import CofferKit
import CofferKitTestSupport
import CofferTestSupport
import Testing

@testable import CofferAgent

struct CardCodeTests {
  let running: RunningAgent
  let client: AgentClient
  let code = Array("737".utf8)

  init() throws {
    running = try RunningAgent()
    client = try running.connect()
    _ = try client.add("Cards/a", type: .card, [.secret("4111")], keeping: .usual, replacing: false)
  }

  @Test func itIsShownAndFollowsTheCardButIsNeverWritten() throws {
    let before = running.device.files.snapshot()
    _ = try client.hold(code: code, for: "Cards/a")
    #expect(running.device.files.snapshot() == before)
    _ = try client.move(["Cards/a"], to: "b", replacing: false)
    _ = try client.edit("b", [.addTag("bank")], keeping: nil)
    #expect(try running.connect().value(of: "CVV", in: "b") == code)
    #expect(try client.value(of: nil, in: "b") == Array("4111".utf8))
    #expect(try client.details(of: "b", reveal: true).fields[0].value == code)
    #expect(try client.details(of: "b", reveal: false).fields.map(\.value) == [nil, nil])
    #expect(try running.device.unlock().item(at: "b").fields == ["number"])
    running.agent.lock()
    running.agent.wait(until: .never) {}
    #expect(running.agent.state.codes.isEmpty)
  }

  @Test(arguments: [true, false], [true, false])
  func itGoesWithTheCard(purging: Bool, byAgent: Bool) throws {
    _ = try client.hold(code: code, for: "Cards/a")
    let remover: any VaultAccess = try byAgent ? client : running.device.unlock()
    _ = try remover.remove(["Cards"], recursively: true, purging: purging)
    if !byAgent { _ = try client.search("a") }
    #expect(running.agent.state.codes.isEmpty)
  }

  @Test func savingOrRemovingTheCodeEndsIt() throws {
    _ = try client.hold(code: code, for: "Cards/a")
    _ = try client.edit("Cards/a", [.removeField("cvc")], keeping: nil)
    #expect(failure { try client.value(of: "code", in: "Cards/a") }?.kind == .notFound)
    _ = try client.hold(code: code, for: "Cards/a")
    _ = try client.edit("Cards/a", [.field("code", "123")], keeping: nil)
    #expect(try client.value(of: "code", in: "Cards/a") == Array("123".utf8))
  }

  @Test func onlyAShortCodeOfACardIsTaken() throws {
    #expect(failure { try client.hold(code: code, for: "Cards") } == .notACardCode)
    for size in [0, 33] {
      #expect(failure { try client.hold(code: noise(size), for: "Cards/a") }?.kind == .invalid)
    }
    #expect(running.agent.state.codes.isEmpty)
  }
}
