import CofferBlocks
import CofferCredentials
import CofferCrypto
import CofferDevice
import CofferSystem

/// The one error that CofferKit throws. Its description says what happened and what to do next,
/// is safe to print on a terminal, and never holds a secret.
public struct CofferError: Error, Equatable, Sendable, CustomStringConvertible {
  /// No later release adds a case.
  public enum Kind: Sendable {
    /// The system refused: a full disk, a lack of rights.
    case failed
    /// What was asked for makes no sense, or is over a limit.
    case invalid
    case notFound
    /// A path is taken, or names more than one item.
    case conflict
    /// Something that is needed to open the vault is not at hand.
    case locked
    case wrongPassword
    /// Stored bytes are missing or have been altered.
    case damaged
    /// The work stopped because ``Monitor/isCancelled`` said so.
    case cancelled
  }

  public let kind: Kind
  public let description: String
  /// Whether the failed change may be on the disk all the same.
  private(set) var mayBeSaved = false

  package init(_ kind: Kind, _ description: String) {
    self.kind = kind
    self.description = description
  }

  /// Puts any error of the modules below in these terms.
  package init(_ error: any Error) {
    switch error {
    case let error as CofferError: self = error
    case let fault as SourceFault: self = fault.error
    case let commit as UnsettledCommit:
      self.init(.failed, commit.description)
      mayBeSaved = true
    case is OneTimeCodeError, is PasskeyError: self.init(.invalid, "\(error)")
    case is Cancelled: self.init(.cancelled, "Stopped.")
    case is BlockDamage, is Unauthentic, is Malformed:
      self.init(.damaged, "The store is damaged. \(Self.verifyAdvice)")
    case PINError.wrongPIN, FingerprintError.noMatch: self.init(.wrongPassword, "\(error)")
    case TPMError.lockedOut, PINError.notEnrolled, FingerprintError.notEnrolled,
      FingerprintError.printsChanged,
      FingerprintError.timedOut:
      self.init(.locked, "\(error)")
    case KeystoreError.unknownKind, PINError.tooShort, PINError.sameAsBackup,
      DayKeyError.alreadyPast, DayKeyError.tooFarAhead:
      self.init(.invalid, "\(error)")
    default: self.init(.failed, "\(error)")
    }
  }

  static let verifyAdvice = "Run 'coffer verify' to see what is affected."

  static let incompleteCatalog = CofferError(
    .damaged,
    "Part of the catalog cannot be read, so some items or their latest changes may be missing. "
      + verifyAdvice)

  /// The same error with a sentence more.
  package func adding(_ sentence: String) -> CofferError {
    CofferError(kind, "\(description) \(sentence)")
  }
}

/// Runs `body` and lets only a ``CofferError`` out.
package func translatingErrors<Result>(_ body: () throws -> Result) throws -> Result {
  do { return try body() } catch { throw CofferError(error) }
}

/// Runs `body`, and if what it reads turns out to be damaged, says what that was.
func reading<Result>(_ subject: @autoclosure () -> String, _ body: () throws -> Result) throws
  -> Result
{
  do { return try body() } catch
    where error is BlockDamage || error is Unauthentic || error is Malformed
  {
    throw CofferError(.damaged, "\(subject()) is damaged in the store. \(CofferError.verifyAdvice)")
  }
}
