import CofferModel
import CofferSystem

/// What can go wrong with any keystore, or with the choice of one.
package enum KeystoreError: Error, Equatable, DeviceFailure {
  case unknownKind(String)
  case badName
  case badSize
  case damaged(FilePath)
  case newerFormat(FilePath)
  case busy(FilePath)
  /// Two keystores hold different secrets under one name.
  case conflict(name: String, KeystoreKind, KeystoreKind)
  /// A secret did not come back as it was written.
  case badCopy(name: String, KeystoreKind)

  package var kind: CofferError.Kind {
    if case .unknownKind = self { .invalid } else { .failed }
  }

  package var cause: String {
    switch self {
    case .unknownKind(let name):
      "COFFER_KEYSTORE is '\(name.utf8.printable)', which is no keystore."
    case .badName: "That is not a name for a device secret."
    case .badSize: "That secret is empty, or too long for a keystore."
    case .damaged(let path): "The file \(path) is damaged or missing."
    case .newerFormat(let path): "A newer version of Coffer wrote \(path)."
    case .busy(let folder): "Another process has kept \(folder) locked for a minute."
    case .conflict(let name, let one, let other):
      "The secret '\(name)' differs between \(one.phrase) and \(other.phrase). Both are kept."
    case .badCopy(let name, let kind):
      "The secret '\(name)' did not read back from \(kind.phrase), so nothing was moved."
    }
  }

  package var advice: Message {
    switch self {
    case .unknownKind: "Set it to tpm, secret-service or file, or unset it."
    case .badName: "Use 1 to 128 lower-case letters, digits and hyphens."
    case .badSize: "Use 1 to \(keystoreSecretLimit) bytes."
    case .damaged:
      Message("Put it back from a backup, or else move it away.", remedy: .startKeystoreAfresh)
        .adding(remedy: .useWords)
    case .newerFormat: Message("Update Coffer.", remedy: .useWords)
    case .busy: "Let it finish or end it, then try again."
    case .conflict:
      Message(.switchKeystore)
    case .badCopy: Message(.checkKeystore)
    }
  }
}
