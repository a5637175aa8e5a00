import CofferCatalog
import CofferCredentials
import CofferLedger
import CofferSystem

/// A one-time code, ready to be typed.
public struct IssuedCode: Equatable, Codable, Sendable {
  public let text: String
  /// How much longer it lasts, if it depends on the time.
  public let secondsLeft: Int?
  /// The counter that it used up, if it is an HOTP code.
  public let counter: Int?
}

/// An item's one-time code. An HOTP counter has moved on, durably, by the time of the reply.
package struct IssueCode: VaultRequest, WireRequest {
  package static let name = "code.issue"
  package static let policy = Policy.use

  private let path: ItemPath
  /// The time since 1970 to use in place of the clock's.
  private let seconds: Int?
  /// The HOTP counter to use and go on from, even if it is behind the item's.
  private let counter: Int?

  package init(of path: ItemPath, at seconds: Int? = nil, counter: Int? = nil) {
    (self.path, self.seconds, self.counter) = (path, seconds, counter)
  }

  package func run(in vault: Vault) throws -> IssuedCode {
    func issue(_ code: OneTimeCode) throws -> IssuedCode {
      guard code.kind == .hotp ? seconds == nil : counter == nil else {
        throw code.kind == .hotp
          ? CofferError(
            .invalid, "The codes of '\(path)' follow a counter, not the time.",
            remedy: .leaveOutTime)
          : CofferError(
            .invalid, "The codes of '\(path)' follow the time, not a counter.",
            remedy: .leaveOutCounter)
      }
      let time = seconds.map { Instant(seconds: Int64($0)) } ?? vault.now
      return IssuedCode(
        text: try code.code(at: time), secondsLeft: code.secondsLeft(at: time),
        counter: code.kind == .hotp ? code.counter : nil)
    }
    let code = try vault.catalog.readLeast(for: path) {
      try vault.storage.open($0.item(path)).oneTimeCode(at: path)
    }
    guard code.kind == .hotp else { return try issue(code) }
    return try vault.catalog.write { transaction in
      // It is read again under the writers' lock, so that no two callers get one counter.
      var open = try transaction.snapshot.open(transaction.snapshot.item(path))
      let current = try open.oneTimeCode(at: path)
      guard current.kind == .hotp else { throw CofferError.changedMeanwhile }
      let used = try current.with(counter: counter ?? current.counter)
      let issued = try issue(used)
      if used.counter < current.counter { try open.set(Field.otp, secret: Array(used.uri.utf8)) }
      open.setCounter(of: try used.with(counter: used.counter + 1))
      try transaction.save(open.finish(at: vault.now))
      return issued
    }
  }
}
