import CofferModel

/// Why the Secret Service did not do what was asked.
package enum KeyringError: Error, Equatable, DeviceFailure {
  case notInstalled
  case noBus
  case unreachable(reason: String)
  case locked
  /// The service asked its user, who said no.
  case refused
  case unanswered
  /// The keyring is open and shows none of the items that were put in it.
  case emptied
  /// There is no default keyring, or it is the one that is lost at logout.
  case noLastingKeyring
  /// The keyring that was used before no longer exists.
  case gone
  /// The items of that name were changed or duplicated by another program.
  case altered(name: String)

  package var cause: String {
    switch self {
    case .notInstalled: "The desktop keyring cannot be reached, because libsecret is missing."
    case .noBus: "The desktop keyring cannot be reached, because there is no local session bus."
    case .unreachable(let reason):
      "The desktop keyring cannot be reached (\(reason.utf8.printable))."
    case .locked: "The desktop keyring is locked."
    case .refused: "The desktop keyring did not allow Coffer to use its keys there."
    case .unanswered: "The desktop keyring's question about Coffer was not answered in time."
    case .emptied: "The desktop keyring shows none of the keys that Coffer put in it."
    case .noLastingKeyring: "The desktop has no default keyring that outlasts a logout."
    case .gone: "The desktop keyring that held Coffer's keys is no longer there."
    case .altered(let name): "Coffer's item '\(name)' in the desktop keyring has been altered."
    }
  }

  package var advice: Message { step.adding(remedy: .useWords) }

  private var step: Message {
    switch self {
    case .notInstalled: "Install it (on Debian, the package libsecret-1-0)."
    case .noBus: "Run Coffer from your desktop, or set DBUS_SESSION_BUS_ADDRESS to a unix: address."
    case .unreachable: "Run Coffer from your desktop, with its keyring service running."
    case .locked: "Unlock it in your keyring manager or by logging in again, then try again."
    case .refused, .unanswered: "Try again, and allow it in the keyring's window."
    case .emptied:
      Message(
        "In KeePassXC, open the database that has them, and expose their group.",
        remedy: .startKeystoreAfresh)
    case .noLastingKeyring: "Make one in your keyring manager, or use another keystore."
    case .gone: Message(.startKeystoreAfresh)
    case .altered:
      Message(.replaceKeyringEntry)
    }
  }
}
