import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct FullDiskTests {
  let size = 16 << 10

  private func store(reserve: Int = Reserve.standardCount) throws -> (TestDevice, Vault) {
    var device = TestDevice()
    device.adjust = { $0.reserve = reserve }
    return (device, try device.create())
  }

  private func reserve(of vault: Vault) throws -> Int {
    try vault.catalog.reserve.names.count(where: vault.heap.contains)
  }

  @Test(arguments: ["purge", "trash"], [false, true])
  func aDiskThatPutHasFilledCanBeEmptied(how: String, isFolded: Bool) throws {
    let (device, vault) = try store()
    try vault.put(noise(20_000), at: "kept")
    device.files.capacity = device.files.usedBytes + 30 * size
    try vault.put(noise(30_000), at: "Fill/first")
    if isFolded { try vault.fold() }
    var count = 0
    while failure(of: { try vault.put(noise(30_000), at: "Fill/\(count)") }) == nil { count += 1 }
    // Another program takes what was left.
    device.files.capacity = device.files.usedBytes
    #expect(failure { try vault.add("more", []) }?.description.contains("Free some space") == true)
    #expect(try count > 5 && reserve(of: vault) == Reserve.standardCount)

    try vault.remove(["Fill"], recursively: true, purging: how == "purge")
    if how == "trash" { try vault.emptyTrash() }
    #expect(try Set(vault.files(.data)) == Set(vault.files(of: "kept")))
    try vault.add("more", [])
    #expect(try reserve(of: vault) == Reserve.standardCount)
    let after = try device.afterPowerCut(.everythingUnsynced).open()
    #expect(try after.paths() == ["kept", "more"] && after.bytes(of: "kept") == noise(20_000))
    #expect(try after.verify().isSound)
  }

  @Test func sparseBlocksAreRepackedInTheRoomOfTheReserve() throws {
    let (device, vault) = try store()
    try vault.withoutReclaiming {
      for number in 0..<24 { try vault.put(noise(7000, seed: number), at: "\(number)") }
    }
    let before = try vault.summary()
    device.files.capacity = device.files.usedBytes
    #expect(try vault.compact() >= 8 * size)
    #expect(try vault.summary() == before && vault.verify().isSound)
  }

  @Test func withoutAReserveAPurgeFailsAndChangesNothing() throws {
    let (device, vault) = try store(reserve: 0)
    try vault.put(noise(20_000), at: "file")
    device.files.capacity = device.files.usedBytes
    let before = device.files.snapshot()
    let error = failure { try vault.remove(["file"], purging: true) }
    #expect(error?.description.contains("Free some space") == true)
    #expect(try device.files.snapshot() == before && vault.bytes(of: "file") == noise(20_000))
  }

  @Test func compactingLeavesTheReserveAndAWriteMakesItWhole() throws {
    let (device, vault) = try store()
    #expect(try vault.compact() == 0 && reserve(of: vault) == Reserve.standardCount)
    try device.files.delete(vault.heap.path(of: vault.catalog.reserve.names[3]))
    #expect(try vault.verify().isSound)
    try vault.add("a", [])
    #expect(try reserve(of: vault) == Reserve.standardCount)
  }
}
