import CofferCredentials
import CofferDevice
@_exported import CofferModel

// What the errors of the device and of credentials are to a caller.

extension OneTimeCodeError: Classified {
  package var classified: CofferError { CofferError(.invalid, "\(self)") }
}

extension PasskeyError: Classified {
  package var classified: CofferError { CofferError(.invalid, "\(self)") }
}

extension PINError: Classified {
  package var classified: CofferError {
    switch self {
    case .wrongPIN: CofferError(.wrongPassword, "\(self)")
    case .notEnrolled: CofferError(.locked, "\(self)")
    case .tooShort, .sameAsBackup: CofferError(.invalid, "\(self)")
    default: CofferError(.failed, "\(self)")
    }
  }
}

extension FingerprintError: Classified {
  package var classified: CofferError {
    switch self {
    case .noMatch: CofferError(.wrongPassword, "\(self)")
    case .notEnrolled, .printsChanged, .timedOut: CofferError(.locked, "\(self)")
    default: CofferError(.failed, "\(self)")
    }
  }
}

extension TPMError: Classified {
  package var classified: CofferError {
    switch self {
    case .lockedOut: CofferError(.locked, "\(self)")
    default: CofferError(.failed, "\(self)")
    }
  }
}

extension KeystoreError: Classified {
  package var classified: CofferError {
    switch self {
    case .unknownKind: CofferError(.invalid, "\(self)")
    default: CofferError(.failed, "\(self)")
    }
  }
}

extension DayKeyError: Classified {
  package var classified: CofferError {
    switch self {
    case .alreadyPast, .tooFarAhead: CofferError(.invalid, "\(self)")
    default: CofferError(.failed, "\(self)")
    }
  }
}
