import Glibc
import Synchronization

/// Syncs one file, and can do so while it is still being written, so that the disk empties its own
/// cache meanwhile. The kernel reports a failure only once, so this keeps the first.
final class Syncer: Sendable {
  private let file: Descriptor
  private let failure = Mutex<(any Error)?>(nil)
  private let isBusy = Atomic(false)

  init(_ file: Descriptor) { self.file = file }

  /// Makes the file durable. It throws if any sync of it has failed.
  func sync() throws {
    try failure.withLock { failure in
      if let failure { throw failure }
      do { try attempt("save \(file.name)") { fsync(file.raw) } } catch {
        failure = error
        throw error
      }
    }
  }

  /// Starts a sync on another thread, unless one is under way there.
  func start() {
    guard !isBusy.exchange(true, ordering: .relaxed) else { return }
    inBackground { [self] in
      try? sync()
      isBusy.store(false, ordering: .relaxed)
    }
  }
}
