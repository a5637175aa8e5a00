import CofferModel

/// Why the TPM did not do what was asked.
package enum TPMError: Error, Equatable, DeviceFailure {
  case notInstalled
  case badTCTI(String)
  case unreachable(tcti: String?)
  /// The TPM answers, but its storage key is not the one that is remembered.
  case otherTPM
  /// Too many wrong PINs. `wait` is the most running time until the next try, if that is known.
  case lockedOut(wait: Duration?)
  case ownerPasswordSet
  case memoryFull
  case failed(command: String, code: UInt32)

  package var kind: CofferError.Kind {
    if case .lockedOut = self { .locked } else { .failed }
  }

  package var cause: String {
    switch self {
    case .notInstalled: "The TPM cannot be reached, because the tpm2-tss libraries are missing."
    case .badTCTI(let tcti): "COFFER_TCTI is '\(tcti.utf8.printable)', which names no TPM."
    case .unreachable(let tcti):
      "The TPM cannot be reached\(tcti.map { " at \($0.utf8.printable)" } ?? "")."
    case .otherTPM:
      "This is no longer the TPM that sealed Coffer's keys: it has been cleared or replaced."
    case .lockedOut: "The TPM is locked out after too many wrong PINs. Only the PIN is blocked."
    case .ownerPasswordSet: "The TPM has an owner password, so Coffer cannot make its key in it."
    case .memoryFull: "The TPM has no room left in its own memory."
    case .failed(let command, let code):
      "The TPM failed at \(command), with code 0x\(String(code, radix: 16))."
    }
  }

  package var advice: Message { step.adding(remedy: .useWords) }

  var step: Message {
    switch self {
    case .notInstalled: "Install them (on Debian, the package tpm2-tools brings them)."
    case .badTCTI: "Give it a value such as \(DeviceSettings.defaultTCTI), or unset it."
    case .unreachable:
      "Check that it is turned on in the firmware, that you may use it (the group tss), and COFFER_TCTI if you set that."
    case .otherTPM: Message(.startKeystoreAfresh)
    case .lockedOut(let wait?):
      "Unlock with your password, or leave the device running for up to \(wait.phrase)."
    case .lockedOut(nil):
      Message(.endLockout)
    case .ownerPasswordSet:
      Message(.removeOwnerPassword)
    case .memoryFull: Message(.freeTPMMemory)
    case .failed: Message(.decodeTPMError)
    }
  }
}

extension Duration {
  /// The length in words, rounded up.
  var phrase: String {
    let seconds = components.seconds
    let (size, unit): (Int64, String) =
      seconds < 120 ? (1, "second") : seconds < 7200 ? (60, "minute") : (3600, "hour")
    let count = (seconds + size - 1) / size
    return "\(count) \(unit)\(count == 1 ? "" : "s")"
  }
}
