import CofferLedger
import CofferSync

/// The syncs that go with a change of key. None of them can fail the change.
package struct KeyDelivery {
  private let vault: Vault
  private let connect: Connector

  init(of vault: Vault, through connect: @escaping Connector) {
    (self.vault, self.connect) = (vault, connect)
  }

  /// Takes in what the other devices have sent, which afterwards would only be offered. It sends
  /// nothing, since that would go under the key that is to be given up.
  func catchUp() throws -> [SyncReport] {
    var options = SyncOptions()
    (options.isPullOnly, options.isBrief) = (true, true)
    guard try !vault.catalog.read(\.shared.remotes.isEmpty) else { return [] }
    return try Synchronizer(of: vault.local).sync(options, through: connect)
  }

  /// - Parameter earlier: What ``catchUp()`` has returned.
  func send(after earlier: [SyncReport] = []) -> KeyChangeReport {
    var (result, options) = (KeyChangeReport(), SyncOptions())
    options.isBrief = true
    do {
      guard try !vault.catalog.read(\.shared.remotes.isEmpty) else { return result }
      result.reports = try Synchronizer(of: vault.local).sync(options, through: connect).map {
        report in
        earlier.first { $0.remote == report.remote }.map(report.after) ?? report
      }
    } catch {
      result.unsent = [
        Message("The change may not have reached every remote.", because: error).adding(
          remedy: .sendKey)
      ]
    }
    result.sent = result.reports.filter(\.isDone).map(\.remote)
    for report in result.reports where !report.isDone {
      guard let problem = report.problems.first else { continue }
      result.unsent.append(
        Message(problem.reason).introduced(
          by: "\(report.remote) still lacks the change, and goes on as before."
        ).adding(remedy: .sendKey))
    }
    return result
  }
}
