import CofferCrypto
import CofferKit
import CofferLedger
import CofferSystem
import Synchronization

/// Asks on the desktop for what opens a store, by the same steps as at a terminal.
package struct UnlockDialog {
  /// In place of the password.
  package var method: QuickUnlock?
  package var secretKey: SecretKey?
  /// False if the store's environment has a security key's PIN from elsewhere.
  package var asksForSecurityKeyPIN = true
  private let store: Store
  private let asker: Asker

  package init(for store: Store, asker: Asker) { (self.store, self.asker) = (store, asker) }

  /// Asks for a locked store, and runs `open` while other askers still wait.
  ///
  /// - Returns: Nil if somebody else has unlocked the store meanwhile. That closes the dialog.
  package func unlock<Result>(_ open: (Ticket) throws -> Result) throws -> Result? {
    let (address, isStopped) = (try AgentAddress(of: store), store.monitor.isCancelled)
    do {
      return try ask(saying: "Unlock the vault at", then: open) {
        isStopped() || (try? AgentConnection(to: address)) != nil
      }
    } catch let error as CofferError where error.kind == .cancelled && !isStopped() {
      return nil
    }
  }

  /// Asks although the store is unlocked, for what takes a proof.
  package func proof() throws -> Ticket {
    do {
      return try ask(
        saying: "To reveal this, show that it is you. The vault is at", then: { $0 },
        until: store.monitor.isCancelled)
    } catch let error as CofferError where error == .dialogDeclined {
      throw CofferError.proofNeeded
    }
  }

  private func ask<Result>(
    saying request: String, then open: (Ticket) throws -> Result,
    until isStopped: @escaping @Sendable () -> Bool
  ) throws -> Result {
    let stop = Cancellation(isStopped)
    let text = try
      "\(asker.sentence)\n\n\(request) \(Pinentry.name(store.folder.absolute().bytes))."
    do {
      return try DialogTurn(at: AgentAddress(of: store)).take(for: asker, until: stop) {
        try open(ticket(in: Conversation(text, until: stop), until: isStopped))
      }
    } catch Pinentry.Fault.declined {
      throw CofferError.dialogDeclined
    } catch Pinentry.Fault.unavailable(let cause) {
      throw NoDialog(cause: cause)
    } catch {
      throw CofferError(error)
    }
  }

  private func ticket(in dialog: Conversation, until isStopped: @escaping @Sendable () -> Bool)
    throws -> Ticket
  {
    defer { dialog.close() }
    var environment = store.environment
    if asksForSecurityKeyPIN {
      environment.securityKeyPIN = {
        try dialog.ask("PIN:", about: "The security key '\(Pinentry.name($0.utf8))' needs its PIN.")
      }
    }
    var watched = Store(folder: store.folder, environment: environment)
    watched.monitor = Monitor(
      tell: { [monitor = store.monitor] in
        monitor.tell($0)
        dialog.show($0.description)
      }, isCancelled: isStopped)
    let keyedHeaders: [KeyedHeader]
    do { keyedHeaders = try watched.keyedHeaders(secretKey: secretKey) } catch {
      // The library has put what came of asking for a security key's PIN in its own terms.
      throw dialog.fault ?? error
    }
    switch method {
    case .pin:
      return try watched.ticket(at: keyedHeaders[0]) { try dialog.ask("PIN:") }
    case .fingerprint:
      return try watched.ticket(at: keyedHeaders[0], touch: { dialog.show("\($0)") })
    case nil:
      var (triesLeft, complaint) = (3, String?.none)
      while true {
        let password = try Password(dialog.ask("Password:", complaint: complaint))
        do { return try watched.ticket(for: password, at: keyedHeaders) } catch let error
          as CofferError where error.kind == .wrongPassword && triesLeft > 1
        {
          (triesLeft, complaint) = (triesLeft - 1, "Wrong password.")
        }
      }
    }
  }
}

/// The windows of one unlocking: questions, and between them a notice, such as to touch a key.
private final class Conversation: Sendable {
  private let text: String
  private let stop: Cancellation
  private let questions: Mutex<Pinentry?>
  private let notice = Mutex<Pinentry?>(nil)
  private let lastFault = Mutex<Pinentry.Fault?>(nil)

  /// It throws if there is no pinentry, before anybody is made to touch a key in vain.
  init(_ text: String, until stop: Cancellation) throws {
    (self.text, self.stop) = (text, stop)
    questions = Mutex(try Pinentry(until: stop))
  }

  /// Why a question got no answer.
  var fault: Pinentry.Fault? { lastFault.withLock { $0 } }

  func ask(_ prompt: String, about subject: String? = nil, complaint: String? = nil) throws
    -> SecretBytes
  {
    notice.withLock { $0 = nil }
    guard let dialog = questions.withLock({ $0 }) else { throw Cancelled() }
    do {
      return try SecretBytes.ask(
        text + (subject.map { "\n\n" + $0 } ?? ""), prompt: prompt, complaint: complaint,
        in: dialog, limit: Password.limit)
    } catch let fault as Pinentry.Fault {
      lastFault.withLock { $0 = fault }
      throw fault
    }
  }

  /// It stays until the next question or notice, and the work does not wait for it.
  func show(_ message: String) {
    notice.withLock { notice in
      notice = nil
      notice = try? Pinentry(until: stop)
      try? notice?.show("\(text)\n\n\(message)")
    }
  }

  /// Ends the program that has seen the password.
  func close() {
    notice.withLock { $0 = nil }
    questions.withLock { $0 = nil }
  }
}

/// No dialog can be shown here.
package struct NoDialog: Classified {
  let cause: String

  package var classified: CofferError {
    CofferError(
      .locked,
      "The vault's password is needed, and no dialog can ask for it: \(cause) Install the one for your desktop, such as pinentry-gnome3 or pinentry-qt, or unlock at a terminal."
    )
  }
}

extension CofferError {
  static let dialogDeclined = CofferError(
    .locked, "The vault stays locked, as its dialog was cancelled or not answered in time.",
    remedy: .unlockFirst)
}
