import CofferBlocks
import CofferCrypto
import CofferKit
import CofferSystem
import CofferTestSupport

extension Environment {
  /// Small blocks, no filler, and no floor under the cost of a password.
  package static func forTests(files: any FileLayer, stateFolder: FilePath) -> Environment {
    var environment = Environment(files: files, stateFolder: stateFolder)
    environment.geometry = Geometry(blockSize: 16 << 10) ?? .standard
    environment.roomCount = 0
    environment.reserve = 0
    environment.isCostlyEnough = { _ in true }
    environment.sideCost = KeyDerivation.cheap.cost
    environment.archiveCost = KeyDerivation.cheap.cost
    return environment
  }
}

extension KeyDerivation {
  package static let cheap = KeyDerivation(cost: .pbkdf2(rounds: 1))
}

/// A machine with a simulated disk and clock, and a place for one store.
package struct TestDevice: Sendable {
  package static let password = "correct horse"
  package static let folder: FilePath = "/store"

  package let files: SimulatedFiles
  package let clock: ManualClock
  /// Changes the environment of ``store``.
  package var adjust: @Sendable (inout Environment) -> Void = { _ in }

  package init(files: SimulatedFiles = SimulatedFiles(), clock: ManualClock = ManualClock()) {
    self.files = files
    self.clock = clock
  }

  package var store: Store {
    var environment = Environment.forTests(files: files, stateFolder: "/state")
    environment.clock = clock
    adjust(&environment)
    return Store(folder: Self.folder, environment: environment)
  }

  @discardableResult
  package func create(_ password: String = password) throws -> Vault {
    try store.create(password: Password(password), derivation: .cheap)
  }

  package func unlock(_ password: String = password) throws -> Vault {
    try store.unlock(with: Password(password))
  }

  /// Another machine in the same state, or this one after its processes were killed.
  package func copy() -> TestDevice { afterPowerCut(.nothing) }

  package func afterPowerCut(_ loss: Loss) -> TestDevice {
    var next = TestDevice(files: files.afterPowerCut(loss), clock: ManualClock(now: clock.now))
    next.adjust = adjust
    return next
  }

  /// The files of the store's blocks, filler included.
  package var blocks: [FilePath] {
    files.paths(under: Self.folder.appending(Heap.folderName))
      + files.paths(under: Self.folder.appending(Room.treePath)).filter { $0.name.count == 64 }
  }

  /// Copies the files of another's store over this one's, and removes none.
  package func overlay(_ other: TestDevice) throws {
    for (path, bytes) in other.files.snapshot(under: Self.folder) {
      try files.put(bytes, at: path, modified: Heap.fixedTime)
    }
  }
}
