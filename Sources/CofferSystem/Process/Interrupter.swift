import Glibc

/// Lets other threads wake one from a read or a write, so that it asks whether it should stop.
///
/// It is `Sendable` because a thread's id is a plain number.
package struct Interrupter: @unchecked Sendable {
  private let thread = pthread_self()

  /// For the calling thread, which must last as long as the process.
  package init() {
    var action = sigaction()
    action.__sigaction_handler.sa_handler = { _ in }
    sigaction(SIGURG, &action, nil)
  }

  package func interrupt() { pthread_kill(thread, SIGURG) }
}
