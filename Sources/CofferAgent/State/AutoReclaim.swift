import CofferKit
import CofferSystem

/// Has the agent go on giving back space where a request has left off. That is no use of the vault.
enum AutoReclaim {
  /// Goes on for as long as the process does.
  static func run(_ state: LockState) {
    var isWell = true
    while true {
      pause(for: .seconds(isWell ? 3 : 600))
      // The next change tries again, and says what is wrong.
      isWell = (try? state.withVaultUnasked { try $0.perform(ReclaimSpace()) }) != nil
    }
  }
}
