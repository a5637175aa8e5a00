import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferSystem

/// All that a store takes from the world around it. Only this package can put in another, so
/// nothing outside it can lower a cost or do without filler.
package struct Environment: Sendable {
  package var files: any FileLayer
  /// Where this device keeps what is not part of any store.
  package var stateFolder: FilePath
  package var keystore: any Keystore
  package var clock: any TimeSource = SystemClock()
  package var cipher = Cipher.preferred
  /// For new stores.
  package var geometry = Geometry.standard
  package var initialFiller: @Sendable () -> Int = Filler.initialCount
  package var isCostlyEnough: @Sendable (PasswordCost) -> Bool = { $0.reachesFloor }

  package init(files: any FileLayer, stateFolder: FilePath) {
    self.files = files
    self.stateFolder = stateFolder
    keystore = FileKeystore(folder: stateFolder.appending("keys"), files: files)
  }

  /// This machine, as the process's environment variables describe it.
  package static var live: Environment {
    let state = CurrentProcess.baseFolder("XDG_STATE_HOME", fallback: ".local/state")
    return Environment(files: DiskFiles(), stateFolder: state.appending("coffer"))
  }
}
