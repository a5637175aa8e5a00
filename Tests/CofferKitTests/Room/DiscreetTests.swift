import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct DiscreetTests {
  let size = RoomyStore.blockSize

  private func outside(on device: TestDevice) -> [FilePath] {
    device.files.paths(under: "/store/blocks")
  }

  @Test func theFigureIsWhatTheFillerGives() {
    let draws = (0..<20_000).map { _ in RoomPlan.drawFiller(among: 80) }
    let plan = RoomPlan.empty.adding(80)
    #expect(draws.min() == 0 && (60...70).contains(draws.max() ?? 0))
    for blocks in [4, 12, 24] {
      // The best guess says "two vaults" from some count up.
      let best = (0...80).map { bound in
        0.5 + Double(draws.count { $0 < bound && $0 + blocks >= bound }) / 40_000
      }.max()
      #expect(abs((best ?? 0) - plan.guess(beside: blocks)) < 0.01, "\(blocks)")
    }
  }

  @Test func aWriteThatWouldHideItPoorlyIsRefusedUntilThereIsRoom() throws {
    var device = TestDevice()
    device.adjust = { $0.roomCount = 40 }
    let shown = try device.create()
    try shown.put(noise(50 * size), at: "large")
    while try device.room.countFree() < 24 { try device.store.addCover(10 * size) }
    let hidden = try device.store.addVault(password: Password("hidden"))
    let before = try hidden.room()
    #expect(before.standing == .discreet && before.used == 4 * size && before.grade == .good)
    #expect(try shown.room().standing == .ordinary && shown.room().used == 0)

    let film = noise(before.allowance + 1)
    try device.files.put(film, at: "/film")
    let errors = [
      failure { try hidden.put(film, at: "film") },
      failure {
        try hidden.perform(
          PutFiles([.init("/film", title: nil)], in: .top, moving: false, replacing: false))
      },
    ]
    guard case .outgrowsRoom(_, let wanted) = errors[0]?.reason else {
      return #expect(Bool(false), "\(errors)")
    }
    #expect(try errors[0] == errors[1] && hidden.paths() == [] && hidden.room() == before)
    #expect(try hidden.room(adding: film.count).grade == .poor)

    #expect(try device.store.setRoom(wanted) > 0 && device.store.setRoom(wanted) == 0)
    try hidden.put(film, at: "film")
    #expect(try hidden.room().grade == .good && hidden.room().wantedSize == nil)
  }

  @Test func aRoomThatIsFullerThanFillerMakesItHidesNoVaultWell() throws {
    let device = TestDevice()
    try device.create()
    try device.store.addCover(400 * size)
    let hidden = try device.store.addVault(password: Password("hidden"))
    #expect(try hidden.room().grade == .good || device.room.countFree() < 50)
    try hidden.heap.spares.trim(to: 49)
    let report = try hidden.room()
    #expect(report.guess == 1 && report.allowance == 0 && report.wantedSize != nil)
  }

  @Test func aVaultThatOutgrowsTheRoomWithConsentIsMixedIntoIt() throws {
    let device = try RoomyStore(spares: 10).device
    let (before, old) = (outside(on: device), device.inodes)
    try device.open("hidden").acceptingPoorHiding().put(noise(30 * size), at: "film")
    #expect(try outside(on: device) == before && device.isAtRest)
    #expect(device.inodes.isDisjoint(with: old))
    #expect(try device.open("hidden").bytes(of: "film") == noise(30 * size))
  }

  @Test func theVaultThatOneHasMovesInAndOutWhole() throws {
    let device = try RoomyStore(spares: 40).device
    let (vault, other) = (try device.open(), try device.open())
    try vault.put(noise(30_000), at: "film")
    try vault.put(noise(100), at: "here")
    _ = try vault.perform(EditItem("here", [], keeping: .deviceOnly))
    try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
    try vault.changePassword(to: Password(TestDevice.password + "!"))
    try vault.fold()
    let (summary, inodes) = (try vault.summary(), device.inodes)
    #expect(failure { try vault.setDiscreet(true) }?.kind == .invalid)
    withExtendedLifetime(other) {}

    let second = try device.open(TestDevice.password + "!")
    try vault.acceptingPoorHiding().setDiscreet(true)
    // Another process follows at its next call.
    try second.edit("film", [.favorite(true)])
    #expect(try outside(on: device) == [] && vault.room().standing == .discreet)
    try vault.setDiscreet(false)
    #expect(try vault.room().used == 0 && vault.room().standing == .ordinary)
    #expect(try vault.summary() == summary && vault.verify().isSound && device.inodes == inodes)
  }

  @Test(arguments: [false, true]) func aPowerCutAtAnyStepOfAMoveLosesNothing(isOn: Bool) throws {
    let store = try RoomyStore()
    try store.device.open().put(RoomyStore.diary, at: "diary")
    let password = isOn ? TestDevice.password : "hidden"
    try store.cuttingPower(
      in: { vault, _ in try vault.setDiscreet(isOn) }, of: password,
      check: { after, _ in
        let vault = try after.open(password).acceptingPoorHiding()
        try vault.setDiscreet(isOn)
        let report = try vault.room()
        let diary = try vault.bytes(of: "diary")
        #expect(diary == RoomyStore.diary)
        #expect(isOn ? report.exposed == 0 : report.used == 0)
      })
  }

  @Test func endingAnotherVaultsPINSaysWhatThatLeaves() throws {
    let device = try RoomyStore().device
    var (vault, notices) = (try device.open("hidden"), Notices())
    vault.monitor = notices.monitor
    try vault.perform(EndQuickUnlock(.pin))
    #expect(notices.all == [])
    try device.files.put([1], at: FilePath("/state/pin/\(vault.keyed.header.id)"))
    try vault.perform(EndQuickUnlock(.pin))
    #expect(notices.all.count == 1 && notices.all[0].contains("turn it off there too"))
  }

  @Test func aSyncThatWouldHideItPoorlyWaitsForConsent() throws {
    let (first, remote) = (try TestDevice().create(), TestRemote("one"))
    try first.add(remote)
    try first.sync(remote)
    let device = TestDevice()
    let second = try device.join(remote, like: first)
    try device.store.addCover(30 * size)
    try second.acceptingPoorHiding().setDiscreet(true)
    try first.put(noise(20 * size), at: "film")
    try first.sync(remote)
    let refused = try Sync(SyncOptions()).run(in: second, through: [remote].connector)
    #expect(try refused[0].failures.first?.message.remedies == [.growRoom] && second.paths() == [])
    try second.acceptingPoorHiding().sync(remote)
    #expect(try second.bytes(of: "film") == noise(20 * size) && outside(on: device) == [])
  }

  @Test func aRestoreThatWouldHideItPoorlyWaitsForRoom() throws {
    let (device, password) = (TestDevice(), Password(TestDevice.password))
    do {
      let vault = try device.create()
      try vault.put(noise(20 * size), at: "film")
      try vault.backUp(to: "/old.coffer")
      try vault.remove(["film"], purging: true)
      _ = try vault.compact()
      try device.store.addCover(30 * size)
      try vault.acceptingPoorHiding().setDiscreet(true)
    }
    func restore() throws {
      _ = try device.store.restore(archive: "/old.coffer", vaultPassword: password)
    }
    guard case .outgrowsRoom(_, let wanted)? = failure(of: restore)?.reason else {
      return #expect(Bool(false), "It was not refused.")
    }
    #expect(try device.open().paths() == [])
    try device.store.setRoom(wanted)
    try restore()
    #expect(try device.open().bytes(of: "Restored/film") == noise(20 * size))
  }

  @Test func aBlockInTheRoomIsRepairedFromACopyOfTheStore() throws {
    let device = try RoomyStore().device
    for (path, bytes) in device.files.snapshot(under: "/store") {
      try device.files.put(bytes, at: FilePath("/copy\(path)"))
    }
    let (vault, inodes) = (try device.open("hidden"), device.inodes)
    let victim = try vault.files(.data)[0]
    try device.files.flipByte(of: victim, at: 7)
    #expect(try vault.verify().faults.map { "/store/\($0.file)" } == ["\(victim)"])
    #expect(try vault.perform(Repair(acceptingLoss: false, from: "/copy/store")).after.isSound)
    #expect(device.inodes == inodes)
  }
}
