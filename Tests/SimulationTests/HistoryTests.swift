import CofferKit
import CofferKitTestSupport
import Testing

@testable import simulation

struct HistoryTests {
  static let start = Result { try Start() }

  @Test(arguments: 0..<16)
  func threeDevicesConvergeAndLoseNothing(seed: Int) throws {
    var history = try History(seed: seed, from: Self.start.get())
    let faults = try history.run(steps: 40)
    #expect(faults.isEmpty, "\(faults.joined(separator: "\n"))")
  }

  @Test func theModelNoticesALostValue() throws {
    let vault = try TestDevice().create()
    var model = Model()
    model.saved("v1", in: try vault.add("a", [.secret("v1")]).id, field: "password")
    #expect(try model.faults(in: vault) == [])
    try vault.edit("a", [.secret("v2")])
    #expect(try model.faults(in: vault) == ["v1 is lost"])
  }
}
