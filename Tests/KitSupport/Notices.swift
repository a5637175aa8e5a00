import CofferKit
import Synchronization

/// Gathers what a vault says while it works.
package final class Notices: Sendable {
  private let lines = Mutex<[String]>([])

  package init() {}

  package var all: [String] { lines.withLock { $0 } }
  package var monitor: Monitor {
    Monitor(notice: { line in self.lines.withLock { $0.append(line) } })
  }
}
