import CofferSystem
import Synchronization

/// Shows on a terminal how far long work on bytes has come. Any thread may report to it.
package final class ProgressBar: Sendable {
  /// Where a bar is drawn.
  struct Screen: Sendable {
    let width: @Sendable () -> Int
    let write: @Sendable (String) -> Void
  }

  private struct State {
    var line: ProgressLine
    var nextDraw: Duration
    var isShown = false
    var isFinished = false
  }

  /// Work that ends sooner than this shows nothing.
  private static let delay = Duration.milliseconds(300)
  private static let interval = Duration.milliseconds(100)
  private static let eraseRest = "\u{1b}[K"

  private let screen: Screen?
  private let clock: any TimeSource
  private let start: Duration
  private let state: Mutex<State>

  /// A bar on the standard error. Unless that is a terminal, it draws nothing.
  ///
  /// - Parameter total: The bytes to be done, if that is known.
  package convenience init(
    _ label: String, total: Int? = nil, clock: any TimeSource = SystemClock()
  ) {
    let terminal = Descriptor.standardError
    // Work must not fail because its progress could not be shown.
    let screen = Screen(width: { terminal.terminalWidth ?? 80 }, write: { try? terminal.write($0) })
    self.init(label, total: total, clock: clock, screen: terminal.takesEscapeCodes ? screen : nil)
  }

  init(_ label: String, total: Int?, clock: any TimeSource, screen: Screen?) {
    self.screen = screen
    self.clock = clock
    start = clock.uptime
    let line = ProgressLine(label: label, total: total)
    state = Mutex(State(line: line, nextDraw: start + Self.delay))
  }

  deinit { finish() }

  /// Counts `bytes` more as done.
  package func advance(by bytes: Int) {
    change {
      let (sum, overflow) = $0.done.addingReportingOverflow(max(0, bytes))
      $0.done = overflow ? .max : sum
    }
  }

  /// Replaces what is given, and keeps the rest.
  package func update(label: String? = nil, done: Int? = nil, total: Int? = nil) {
    change {
      $0.label = label ?? $0.label
      $0.done = max(0, done ?? $0.done)
      $0.total = total ?? $0.total
    }
  }

  /// Erases the bar, so that a message can be printed. Further progress brings it back.
  package func clear() {
    state.withLock { state in
      if state.isShown { screen?.write("\r" + Self.eraseRest) }
      state.isShown = false
    }
  }

  /// Erases the bar for good, as dropping it does.
  package func finish() {
    state.withLock { $0.isFinished = true }
    clear()
  }

  private func change(_ edit: (inout ProgressLine) -> Void) {
    guard let screen else { return }
    state.withLock { state in
      edit(&state.line)
      let now = clock.uptime
      guard now >= state.nextDraw, !state.isFinished else { return }
      // Some terminals start a new line when the last column is written.
      let text = state.line.text(after: now - start, width: screen.width() - 1)
      screen.write("\r" + text + Self.eraseRest)
      state.nextDraw = now + Self.interval
      state.isShown = true
    }
  }
}
