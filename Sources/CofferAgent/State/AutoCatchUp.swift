import CofferKit
import CofferSystem

/// Has the agent make the thumbnails that are missing, and read text. That is no use of the vault.
enum AutoCatchUp {
  /// Goes on for as long as the process does.
  static func run(_ state: LockState) {
    let catchUp = CatchUp()
    while true {
      // It tries again by itself, and whoever asks for the same work is told what is wrong.
      let hasWorked = try? state.withVaultAtLeisure { try $0.perform(catchUp) }
      pause(for: hasWorked == true ? .milliseconds(100) : .seconds(2))
    }
  }
}
