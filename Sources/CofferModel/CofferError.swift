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
  package var mayBeSaved = false
  /// Whether a full disk is the cause.
  package private(set) var isOutOfSpace = false

  package init(_ kind: Kind, _ description: String) {
    self.kind = kind
    self.description = description
  }

  /// Puts any error of the modules below in these terms.
  package init(_ error: any Error) {
    guard let known = error as? any Classified else {
      self.init(.failed, "\(error)")
      isOutOfSpace = (error as? SystemError)?.isOutOfSpace == true
      return
    }
    self = known.classified
  }

  package static let damage = CofferError(.damaged, "The store is damaged. \(verifyAdvice)")

  package static let changedMeanwhile = CofferError(
    .failed, "Another program changed those items meanwhile. Run the same command again.")

  package static let passwordProofNeeded = CofferError(
    .locked,
    "That may be among what this device keeps of a locked folder, which needs the vault's password again. Give it with --password-file."
  )

  package static let verifyAdvice = "Run 'coffer verify' to see what is affected."

  package static func unsafe(to action: String) -> CofferError {
    CofferError(
      .damaged,
      "Part of the catalog cannot be read, so it is not safe to \(action). \(verifyAdvice)")
  }

  package static let incompleteCatalog = CofferError(
    .damaged,
    "Part of the catalog cannot be read, so some items or their latest changes may be missing. "
      + verifyAdvice)

  /// The same error with a sentence more.
  package func adding(_ sentence: String) -> CofferError {
    CofferError(kind, "\(description) \(sentence)")
  }
}

/// An error of another module that is more to a caller than a failure of the system.
package protocol Classified: Error {
  var classified: CofferError { get }
}

extension CofferError: Classified {
  @usableFromInline package var classified: CofferError { self }
}

extension Cancelled: Classified {
  package var classified: CofferError { CofferError(.cancelled, "Stopped.") }
}

extension Malformed: Classified {
  @usableFromInline package var classified: CofferError { .damage }
}

/// Runs `body` and lets only a ``CofferError`` out.
package func translatingErrors<Result>(_ body: () throws -> Result) throws -> Result {
  do { return try body() } catch { throw CofferError(error) }
}
