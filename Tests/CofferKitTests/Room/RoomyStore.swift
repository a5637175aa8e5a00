import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// A store with an ordinary vault, and a hidden one that has a diary.
struct RoomyStore {
  static let blockSize = 16 << 10
  static let diary = noise(20_000, seed: 2)

  private(set) var device = TestDevice()

  init(spares: Int = 20) throws {
    try device.create()
    try device.store.addCover(8 * Self.blockSize)
    while try device.room.countFree() < spares { try device.store.addCover(4 * Self.blockSize) }
    try device.store.addVault(password: Password("hidden")).acceptingPoorHiding()
      .put(Self.diary, at: "diary")
    _ = try device.files.syncVolume(of: "/")
  }

  /// Cuts the power at each step of `work`, and checks what each kind of loss leaves.
  func cuttingPower(
    in work: (Vault, TestDevice) throws -> Void, of password: String = "hidden",
    check: (TestDevice, _ isDone: Bool) throws -> Void = { _, _ in }
  ) throws {
    var (step, last) = (0, [Step.Kind]())
    while true {
      let device = device.copy()
      let vault = try device.open(password).acceptingPoorHiding()
      let kinds = StepLog(device.files)
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      let isDone = failure { try translatingErrors { try work(vault, device) } } == nil
      guard device.files.faultFired else { return #expect(isDone && step > 5) }
      // In a run of like steps, one is like the next.
      last = kinds.all.prefix(step + 1).suffix(6).map(\.kind)
      for loss in [Loss.nothing, .everythingUnsynced, .seeded(step)] {
        let after = device.afterPowerCut(loss)
        try check(after, isDone)
        try after.store.settle()
        #expect(try after.open("hidden").bytes(of: "diary") == Self.diary, "\(step), \(loss)")
        #expect(try after.isAtRest, "\(step), \(loss)")
      }
      step += last.count == 6 && Set(last).count == 1 ? 7 : 1
    }
  }
}

extension TestDevice {
  var room: Room { Room(in: Self.folder, blockSize: RoomyStore.blockSize, files: files) }

  /// The room's files of a block's size.
  var roomFiles: [FilePath] { files.paths(under: room.tree).filter { $0.parent != room.tree } }

  var inodes: Set<FileStatus.Identity?> {
    Set(roomFiles.map { (try? files.status(of: $0, followingLinks: false))?.identity })
  }

  var isAtRest: Bool {
    get throws { try !room.isUnsettled && room.names(in: "used").isEmpty }
  }
}
