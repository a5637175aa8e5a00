import CofferModel

/// Why a PIN was not set or not accepted. The TPM's own troubles are a ``TPMError``.
package enum PINError: Error, Equatable, DeviceFailure {
  /// `triesLeft` is how many more the TPM takes now, if that is known.
  case wrongPIN(triesLeft: Int?)
  case notEnrolled
  case tooShort
  case sameAsBackup
  case noLockoutPassword
  case unlimitedGuessing
  /// The PIN was set with a TPM that has since been cleared or replaced.
  case otherTPM
  case damaged

  package var kind: CofferError.Kind {
    switch self {
    case .wrongPIN: .wrongPassword
    case .notEnrolled: .locked
    case .tooShort, .sameAsBackup: .invalid
    default: .failed
    }
  }

  package var cause: String {
    switch self {
    case .wrongPIN(nil): "Wrong PIN."
    case .wrongPIN(0): "Wrong PIN. The TPM is now locked out."
    case .wrongPIN(let left?): "Wrong PIN. The TPM locks out after \(left) more."
    case .notEnrolled: "No PIN is set for this store."
    case .tooShort: "That PIN is too short."
    case .sameAsBackup: "The PIN and the backup PIN are the same."
    case .noLockoutPassword:
      "The TPM has no lockout password, so anyone could reset its count of wrong PINs and go on guessing."
    case .unlimitedGuessing:
      "The TPM's dictionary-attack protection is off, so a PIN could be guessed."
    case .otherTPM:
      "This is no longer the TPM that sealed the PIN: it has been cleared or replaced."
    case .damaged: "The PIN's file is damaged."
    }
  }

  package var advice: Message {
    switch self {
    case .wrongPIN(0): "Unlock with your password."
    case .wrongPIN: "Try again, or unlock with your password."
    case .notEnrolled: Message(.setPIN)
    case .tooShort: "Use at least \(PINEntries.shortestPIN) digits or letters."
    case .sameAsBackup: "Choose two different PINs."
    case .noLockoutPassword: Message(.setLockoutPassword)
    case .unlimitedGuessing: Message(.limitGuesses)
    case .otherTPM, .damaged:
      Message(.setPINAgain).adding(remedy: .useWords)
    }
  }
}
