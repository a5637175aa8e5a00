import CofferSystem

/// The one error that CofferKit throws. Its description says what happened and what to do next,
/// is safe to print on a terminal, and never holds a secret.
public struct CofferError: Error, Equatable, Codable, Sendable, CustomStringConvertible {
  /// No later release adds a case.
  public enum Kind: String, Codable, Sendable {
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
  package private(set) var message: Message
  /// Whether the failed change may be on the disk all the same.
  package var mayBeSaved = false
  /// Whether a full disk is the cause.
  package private(set) var isOutOfSpace = false

  public var description: String { message.description }

  package var reason: Reason { message.reason }

  package init(_ kind: Kind, message: Message) {
    self.kind = kind
    self.message = message
  }

  package init(_ kind: Kind, _ reason: Reason, remedy: Remedy? = nil) {
    self.init(kind, message: Message(reason, remedy: remedy))
  }

  package init(_ kind: Kind, _ text: String, remedy: Remedy? = nil) {
    self.init(kind, .stated(text), remedy: remedy)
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

  /// The same error, led by what was being done.
  package func introduced(by text: String) -> CofferError {
    var error = self
    error.message = message.introduced(by: text)
    return error
  }

  /// The same error, with more to be said or done.
  package func adding(_ text: String = "", remedy: Remedy? = nil) -> CofferError {
    var error = self
    error.message = message.adding(text, remedy: remedy)
    return error
  }
}

extension CofferError {
  package static let damage = CofferError(.damaged, "The store is damaged.", remedy: .verify)
  package static let incompleteCatalog = CofferError(.damaged, .incompleteCatalog, remedy: .verify)
  package static let changedMeanwhile = CofferError(
    .failed, .changedMeanwhile, remedy: .repeatRequest)
  package static let proofNeeded = CofferError(.locked, .proofNeeded, remedy: .giveProof)
  package static let passwordNeeded = CofferError(.locked, .passwordNeeded, remedy: .givePassword)

  package static func unsafe(to action: String) -> CofferError {
    CofferError(
      .damaged, "Part of the catalog cannot be read, so it is not safe to \(action).",
      remedy: .verify)
  }
}

extension Message {
  /// A notice of something that went wrong though the work goes on.
  package init(_ text: String, because error: any Error) {
    self = CofferError(error).message.introduced(by: text)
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
