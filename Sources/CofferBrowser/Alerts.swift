import CofferAgent
import CofferFront
import CofferKit
import CofferSystem
import Synchronization

/// Gets the person's attention for a host. The host does not wait for it.
final class Alerts: Sendable {
  private let browser: String
  private let store: Store
  /// By its path, so that after an upgrade it is the new one.
  private let program = try? CurrentProcess.sibling("coffer")
  private let isAsking = Atomic(false)

  init(of browser: String, for store: Store) { (self.browser, self.store) = (browser, store) }

  func raise(_ need: Host.Need) {
    inBackground { [self] in
      switch need {
      case .unlock(let isNew): if !askInDialog(), isNew { notify("asks you to unlock Coffer") }
      case .approval: notify("is waiting for your approval")
      }
    }
  }

  /// Returns whether there was a dialog, or is one already.
  private func askInDialog() -> Bool {
    guard let program, Pinentry.hasDisplay() else { return false }
    guard !isAsking.exchange(true, ordering: .acquiring) else { return true }
    let outcome = try? UnlockProcess.ask(
      for: Asker(named: browser, wantsTo: "use your logins", on: .person), toUnlock: store.folder,
      idleSeconds: store.appIdleSeconds, program: program)
    isAsking.store(false, ordering: .releasing)
    guard let outcome, outcome != .noDialog else { return false }
    try? AgentAddress(of: store).forgetUnlockWish()
    return true
  }

  /// A desktop keeps its notifications, so they name no site. Without one, nothing is lost.
  private func notify(_ wish: String) {
    let command = [
      "notify-send", "--app-name=Coffer", "A browser \(wish)",
      "Open the Coffer app, or run 'coffer browser approve'.",
    ]
    _ = try? Subprocess(command.map { Array($0.utf8) }, input: .null, output: .null, errors: .null)
      .wait()
  }
}
