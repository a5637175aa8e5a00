import CofferModel
import CofferSystem

/// Why a fingerprint released nothing. The numbers are those that the helper sends.
package enum FingerprintError: UInt8, Error, CaseIterable, DeviceFailure {
  case noService = 1
  case noReader = 2
  case noPrints = 3
  case noMatch = 4
  case timedOut = 5
  case busy = 6
  case readerFailed = 7
  case printsChanged = 8
  /// The helper's secret is not the one that this store was enrolled with.
  case helperReset = 9
  /// fprintd has prints, but not in the folder where the helper looks.
  case printsHidden = 10
  case helperFailed = 11
  case notUnderstood = 12
  case notInstalled = 13
  case notRoot = 14
  case notEnrolled = 15
  case damaged = 16

  package var kind: CofferError.Kind {
    switch self {
    case .noMatch: .wrongPassword
    case .notEnrolled, .printsChanged, .timedOut: .locked
    default: .failed
    }
  }

  package var cause: String {
    switch self {
    case .noService: "fprintd, the fingerprint service, cannot be reached."
    case .noReader: "There is no fingerprint reader."
    case .noPrints: "You have no fingers enrolled on this device."
    case .noMatch: "That finger was not recognised."
    case .timedOut: "No finger was read in time."
    case .busy: "The fingerprint reader is in use."
    case .readerFailed: "The fingerprint reader failed, or was unplugged."
    case .printsChanged: "A finger has been enrolled or removed, which ends fingerprint unlock."
    case .helperReset: "The fingerprint helper has a new secret, which ends fingerprint unlock."
    case .printsHidden:
      "The fingerprint helper cannot find fprintd's files, so it could not notice a new finger."
    case .helperFailed: "The fingerprint helper failed."
    case .notUnderstood: "Coffer and its fingerprint helper do not understand each other."
    case .notInstalled: "The fingerprint helper is not installed, or not running."
    case .notRoot: "What listens on the fingerprint helper's socket is not run by root."
    case .notEnrolled: "Fingerprint unlock is not set up for this store."
    case .damaged: "The file for fingerprint unlock is damaged."
    }
  }

  /// It is installed beside the command, in a folder that is on nobody's `PATH`.
  package static var helper: String {
    let name = "coffer-fingerprint"
    return (try? CurrentProcess.sibling(name))?.description ?? name
  }

  package var advice: Message {
    switch self {
    case .noService: "Install fprintd, or unlock with your password."
    case .noReader: "Connect one, or unlock with your password."
    case .noPrints: Message(.enrolFinger)
    case .noMatch, .timedOut, .busy: "Try again, or unlock with your password."
    case .readerFailed: Message(.testReader)
    case .printsChanged:
      Message(.checkFingers)
    case .helperReset, .damaged: Message(.setFingerprintAgain)
    case .printsHidden:
      Message(.namePrintsFolder)
    case .helperFailed: Message(.readHelperLog)
    case .notUnderstood, .notInstalled:
      Message(.installHelper)
    case .notRoot: "Check COFFER_FINGERPRINT_SOCKET, and unlock with your password."
    case .notEnrolled: Message(.setFingerprint)
    }
  }
}
