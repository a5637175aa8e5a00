import CofferAgent
import CofferCommandLine
import CofferKit
import CofferLedger
import CofferSystem

/// Asking in a dialog, where there is a desktop and no terminal.
extension Call {
  /// Whoever has run this command, if they have passed `--ask`.
  var asker: Asker? {
    self[.ask] ? Asker(.caller, wantsTo: "use Coffer", on: .person) : nil
  }

  /// Nil if the options or the terminal serve, or there is no display.
  func dialog(for asker: Asker?) throws -> UnlockDialog? {
    guard let asker, !hasPasswordSource, !has(.pinFile), !Console.canAsk, Pinentry.hasDisplay()
    else { return nil }
    var dialog = UnlockDialog(for: try store, asker: asker)
    (dialog.method, dialog.secretKey) = (try quickUnlock(), try givenSecretKey())
    dialog.asksForSecurityKeyPIN = !has(.keyPINFile)
    return dialog
  }

  /// The password, the PIN or a finger again, for an agent that wants a proof. Nil if there is no way
  /// to ask.
  func proof(prompt: String) throws -> Ticket? {
    if let dialog = try dialog(for: asker) { return try dialog.proof() }
    guard try quickUnlock() != nil || Console.canAsk else { return nil }
    let store = try store
    let keyedHeaders = try store.keyedHeaders(secretKey: givenSecretKey())
    return try chosenTicket(for: store, at: keyedHeaders, prompt: prompt)
  }
}

extension RunningProcess? {
  /// The process that has run this command.
  static var caller: RunningProcess? { RunningProcess(CurrentProcess.id)?.parent }
}
