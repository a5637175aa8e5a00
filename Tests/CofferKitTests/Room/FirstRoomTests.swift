import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// A store with no room, as format 1 has them, with two vaults and filler.
struct FirstRoomTests {
  private(set) var device = TestDevice()
  let size = RoomyStore.blockSize
  let secretKey: SecretKey

  init() throws {
    let shown = try device.create()
    secretKey = shown.secretKey
    try shown.put(noise(20_000), at: "film")
    try device.store.addVault(password: Password("hidden")).put(RoomyStore.diary, at: "diary")
    try shown.heap.install { [size] install in
      for number in 0..<10 {
        let name = try #require(BlockName(fileName: Array(noise(32, seed: number).hex.utf8)))
        try install(name, noise(size, seed: number))
      }
    }
    let header = shown.keyed.header
    for (name, _) in header.copies { try device.files.delete(TestDevice.folder.appending(name)) }
    for (name, bytes) in header.copies(inFormat: 1) {
      try device.files.put(bytes, at: TestDevice.folder.appending(name))
    }
    device = device.copy()
    device.adjust = { $0.roomCount = 16 }
    _ = try device.files.syncVolume(of: "/")
  }

  private var outside: [FilePath] { device.files.paths(under: "/store/blocks") }

  private func expectWhole(_ device: TestDevice, _ comment: Comment? = nil) throws {
    #expect(try device.open().bytes(of: "film") == noise(20_000), comment)
    #expect(try device.open("hidden").bytes(of: "diary") == RoomyStore.diary, comment)
    #expect(try device.files.paths(under: "/store/blocks") == [] && device.isAtRest, comment)
  }

  @Test func theUpgradeMixesAllBlocksIntoTheRoomWithNoPassword() throws {
    let old = try outside.map { try device.files.status(of: $0, followingLinks: false)?.identity }
    try device.store.requireSecretKey()
    #expect(outside == [] && device.roomFiles.count == old.count + 16)
    #expect(device.inodes.isDisjoint(with: old))
    try expectWhole(device)
    #expect(try device.open("hidden").room().standing == .undecided)
  }

  @Test func theDayKeysLeaveTheInodesThatTheyHadAmongTheBlocks() throws {
    let paths = device.files.paths(under: "/state/day-keys")
    func inodes() throws -> Set<FileStatus.Identity?> {
      Set(try paths.map { try device.files.status(of: $0, followingLinks: false)?.identity })
    }
    let (old, contents) = (try inodes(), device.files.snapshot(under: "/state/day-keys"))
    try device.store.requireSecretKey()
    #expect(try old.count == 3 && inodes().isDisjoint(with: old))
    #expect(device.files.snapshot(under: "/state/day-keys") == contents)
  }

  @Test func aPowerCutAtAnyStepOfItIsMendedByTheNextRun() throws {
    let rehearsal = device.copy()
    let log = StepLog(rehearsal.files)
    try rehearsal.store.requireSecretKey()
    let kinds = log.all.map(\.kind)
    var seen: Set<[Step.Kind]> = []
    // Each run of four kinds of step is tried where it first comes, and every 40th step besides.
    for step in kinds.indices
    where seen.insert(Array(kinds.prefix(step + 1).suffix(4))).inserted || step % 40 == 0 {
      let device = device.copy()
      device.files.inject(.powerCut, atStep: step)
      try? device.store.requireSecretKey()
      for loss in [Loss.everythingUnsynced, .seeded(step)] {
        try expectWhole(device.afterPowerCut(loss), "step \(step), \(loss)")
      }
    }
  }

  @Test func withTheWordsAloneItWaitsUntilFillerShowsThatItIsNoRemote() throws {
    try device.files.delete("/state")
    let remote = device.copy()
    for path in outside
    where try (0..<10).contains(where: {
      try device.files.contents(of: path) == noise(size, seed: $0)
    }) { try remote.files.delete(path) }
    for each in [device, remote] {
      _ = try each.store.unlock(with: Password("hidden"), secretKey: secretKey)
    }
    #expect(outside == [] && remote.roomFiles == [])
  }

  @Test func anUndecidedVaultIsNeverRefusedAndLeavesOnlyOnceItIsMostOfTheRoom() throws {
    var (store, notices) = (device.store, Notices())
    store.monitor = notices.monitor
    try store.unlock(with: Password("hidden")).put(noise(12 * size), at: "some")
    #expect(try outside == [] && device.isAtRest && notices.all == [])
    try store.unlock(with: Password("hidden")).put(noise(60 * size), at: "much")
    #expect(outside.count > 20 && notices.all.count == 1)
    #expect(try device.open("hidden").room().exposed == outside.count * size)
  }

  @Test func aVaultThatNeedNotBeHiddenMovesOutWithoutSpaceOrCopying() throws {
    let vault = try device.open()
    let film = try vault.files(of: "film").map {
      try device.files.status(of: $0, followingLinks: false)?.identity
    }
    try vault.setDiscreet(false)
    let now = try outside.map { try device.files.status(of: $0, followingLinks: false)?.identity }
    #expect(try Set(now).isSuperset(of: film) && vault.room().used == 0)
    #expect(try vault.verify().isSound && device.open("hidden").verify().isSound)
  }
}
