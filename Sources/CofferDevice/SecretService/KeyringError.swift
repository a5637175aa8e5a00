import CofferModel

/// Why the Secret Service did not do what was asked.
package enum KeyringError: Error, Equatable, DeviceFailure {
  case notInstalled
  case noBus
  case unreachable(reason: String)
  case locked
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
    case .noLastingKeyring: "Make one in your keyring manager, or use another keystore."
    case .gone: Message(.startKeystoreAfresh)
    case .altered:
      Message(.replaceKeyringEntry)
    }
  }
}
