import CofferKitTestSupport
import Testing

@testable import CofferKit

struct RoomSizesTests {
  @Test func aSizeHidesAboutWhatIsSaidOfIt() throws {
    var device = TestDevice()
    device.adjust = { $0.roomCount = 40 }
    let (unit, wanted) = (RoomyStore.blockSize, 240 * RoomyStore.blockSize)
    #expect(try RoomSizes(of: device.store).choices[0].size == 40 * unit)
    try device.create()
    let sizes = try RoomSizes(of: device.store, wanted: wanted)
    try #require(sizes.choices.prefix(2).map(\.size) == [40 * unit, wanted])
    #expect(sizes.recommended >= wanted && sizes.choices.contains { $0.size == sizes.recommended })

    try device.store.setRoom(wanted)
    let hidden = try device.store.addVault(password: Password("hidden"))
    let grades = try [0, 2 * unit].map {
      try hidden.perform(GetRoom(adding: sizes.choices[1].hides + $0)).grade
    }
    #expect(grades == [.good, .fair])
  }
}
