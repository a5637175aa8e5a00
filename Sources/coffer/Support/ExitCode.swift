import CofferCommandLine
import CofferKit
import CofferSystem

/// How the command ends when it fails. Scripts rely on these numbers.
///
/// Thrown as an error, it means that the cause has been printed already.
enum ExitCode: Int32, Error {
  case failed = 1
  case usage = 2
  case notFound = 3
  case conflict = 4
  case locked = 5
  case wrongPassword = 6
  case damaged = 7
  case partlyDone = 8

  init(_ error: any Error) {
    if let code = error as? ExitCode {
      self = code
    } else if error is UsageError || error is AnswerTooLong {
      self = .usage
    } else {
      self =
        switch CofferError(error).kind {
        case .failed, .cancelled: .failed
        case .invalid: .usage
        case .notFound: .notFound
        case .conflict: .conflict
        case .locked: .locked
        case .wrongPassword: .wrongPassword
        case .damaged: .damaged
        }
    }
  }

  /// Names each failure and throws, if there are any. When nothing was done and all failed for one
  /// kind of reason, the code is that reason's.
  static func check(_ failures: [CofferError], someDone: Bool) throws {
    for failure in failures { Console.report(failure) }
    let codes = Set(failures.map { ExitCode($0) })
    guard let code = codes.first else { return }
    throw someDone || codes.count > 1 ? .partlyDone : code
  }
}
