import CofferKit
import Synchronization

/// What the vault had to say while it opened.
final class OpeningNotices: Sendable {
  private let messages = Mutex<[Message]>([])

  var all: [Message] { messages.withLock { $0 } }

  @Sendable func add(_ message: Message) { messages.withLock { $0.append(message) } }
}
