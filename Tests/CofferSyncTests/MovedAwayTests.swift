import CofferKitTestSupport
import Testing

@testable import CofferKit

struct MovedAwayTests {
  @Test func whatHasGoneToAnotherVaultCanBeErasedWhereverItWasSynced() throws {
    let pair = try Pair()
    let hidden = try pair.devices[0].store.addVault(password: Password("battery staple"))
    try pair.a.move(["Pictures"], into: hidden)
    #expect(try pair.meet().kept == 1 && pair.b.paths() == ["mail"])
    #expect(try pair.a.trash().isEmpty && !pair.paths(.data).isEmpty)

    #expect(try pair.b.emptyTrash() == 1)
    try pair.a.sync(pair.remote) { $0.prunes = true }
    #expect(try pair.paths(.data).isEmpty && hidden.bytes(of: "Pictures/photo") == Pair.photo)
  }
}
