import CofferAgent
import CofferKit

/// The lease of a file that the browser is saving, which takes a request for each part. It ends with the
/// response.
final class DownloadLease: Sendable {
  private let name = Token().text
  private let call: Call

  init(for call: Call) { self.call = call }

  deinit { try? call.vault.perform(EndLease(named: name)) }

  @Sendable func connect() throws -> AgentClient { try call.vault.proceed(HoldLease(named: name)) }
}
