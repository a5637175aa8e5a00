import CofferSystem

/// How a program follows work in a vault, and stops it. Its functions are called on the thread
/// that asked for the work, and must not use the vault.
public struct Monitor: Sendable {
  /// Told how many bytes of long work are done, and how many there are in all if that is known.
  public var progress: @Sendable (_ done: Int, _ total: Int?) -> Void
  /// Told, in a sentence, of something that the person should know though the work goes on.
  public var notice: @Sendable (String) -> Void {
    get { { [tell] in tell(Message($0)) } }
    set { tell = { newValue($0.description) } }
  }
  /// The same before it is worded.
  package var tell: @Sendable (Message) -> Void
  /// Asked often. Once it returns true, the work stops with nothing half done.
  public var isCancelled: @Sendable () -> Bool

  public init(
    progress: @escaping @Sendable (_ done: Int, _ total: Int?) -> Void = { _, _ in },
    notice: @escaping @Sendable (String) -> Void = { _ in },
    isCancelled: @escaping @Sendable () -> Bool = { false }
  ) {
    self.init(progress: progress, tell: { notice($0.description) }, isCancelled: isCancelled)
  }

  package init(
    progress: @escaping @Sendable (_ done: Int, _ total: Int?) -> Void = { _, _ in },
    tell: @escaping @Sendable (Message) -> Void,
    isCancelled: @escaping @Sendable () -> Bool = { false }
  ) {
    self.progress = progress
    self.tell = tell
    self.isCancelled = isCancelled
  }

  package var cancellation: Cancellation { Cancellation(isCancelled) }
}

/// Counts the bytes of one piece of long work.
package final class Meter {
  private let monitor: Monitor
  private let total: Int?
  package private(set) var done = 0

  package init(_ monitor: Monitor, total: Int?) {
    self.monitor = monitor
    self.total = total
  }

  /// Throws if the work should stop.
  package func advance(by count: Int) throws {
    try monitor.cancellation.check()
    done += count
    monitor.progress(done, total.map { max($0, done) })
  }
}

/// Something whose work a ``Monitor`` follows.
package protocol Monitored {
  var monitor: Monitor { get set }
}
