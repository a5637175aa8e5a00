import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferMedia
import CofferSystem

/// All that a store takes from the world around it. Only this package can put in another, so
/// nothing outside it can lower a cost or do without filler.
package struct Environment: Sendable {
  package var files: any FileLayer
  package var device: DeviceSettings
  package var keystore: any Keystore
  package var securityKeyPort: any SecurityKeyPort
  /// Gives the PIN of the security key of that name.
  package var securityKeyPIN: @Sendable (String) throws -> SecretBytes = {
    throw CofferError.securityKeyPINNeeded($0)
  }
  package var secretKeysAtHand = SecretKeysAtHand()
  package var clock: any TimeSource = SystemClock()
  package var cipher = Cipher.preferred
  /// For new stores.
  package var geometry = Geometry.standard
  /// How many blocks a store's room has at least.
  package var roomCount = RoomPlan.usualSize
  /// Has another process settle a store's room, where that may take a while. If nil, this one does.
  package var settleElsewhere: (@Sendable (FilePath, _ isAwaited: Bool) throws -> Void)?
  /// How many blocks a store keeps in reserve for a full disk.
  package var reserve = Reserve.standardCount
  package var isCostlyEnough: @Sendable (PasswordCost) -> Bool = { $0.reachesFloor }
  /// For PINs and the passwords of folders.
  package var sideCost = PasswordCost.standardArgon2id
  /// Nil for the workers beside this program.
  package var mediaWorker: MediaWorker.Settings?
  /// Where previews and imports go, sealed and without a name, beyond their share of memory.
  package var scratchFolder = Spool.usualFolder
  package var archiveCost = PasswordCost.argon2id(kibibytes: 256 << 10, passes: 3)

  /// A device with nothing but files.
  package init(files: any FileLayer, stateFolder: FilePath) {
    self.files = files
    device = DeviceSettings(stateFolder: stateFolder, keystore: .file)
    keystore = FileKeystore(folder: stateFolder.appending("keys"), files: files)
    securityKeyPort = FIDOPort(device.securityKeys)
  }

  package init(files: any FileLayer, device: DeviceSettings) {
    self.files = files
    self.device = device
    keystore = DeviceKeys(device, files: files)
    securityKeyPort = FIDOPort(device.securityKeys)
  }

  /// This machine, as the process's environment variables describe it.
  package static var live: Environment {
    get throws {
      try translatingErrors { Environment(files: DiskFiles(), device: try .fromEnvironment()) }
    }
  }

  /// Where this device keeps what is not part of any store.
  package var stateFolder: FilePath { device.stateFolder }
}

extension CofferError {
  package static func securityKeyPINNeeded(_ name: String) -> CofferError {
    CofferError(.locked, .securityKeyPINNeeded(name: name), remedy: .giveSecurityKeyPIN)
  }
}

extension Environment {
  var workerSettings: MediaWorker.Settings {
    get throws {
      try mediaWorker ?? MediaWorker.Settings(folder: CurrentProcess.sibling("coffer").parent)
    }
  }
}
