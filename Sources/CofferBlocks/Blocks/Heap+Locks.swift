import CofferSystem

extension Heap {
  /// A store's two locks. Whoever needs both takes ``blocks`` first.
  package enum Lock {
    /// Shared while data blocks are read, or written and not yet committed. Exclusive while they
    /// are moved or swept.
    case blocks
    /// Shared while roots and segments are read. Exclusive from reading them to committing.
    case catalog
  }

  /// Runs `body` under a lock. The locks are on the folders themselves, so they leave no file.
  ///
  /// - Parameter waiting: Called once, if the wait grows long enough to notice.
  package func holding<Result>(
    _ lock: Lock, exclusively: Bool, until stop: Cancellation, waiting: () -> Void,
    _ body: () throws -> Result
  ) throws -> Result {
    for tries in 1... {
      if let held = try files.tryLock(lock == .blocks ? root : store, exclusive: exclusively) {
        return try withExtendedLifetime(held, body)
      }
      try stop.check()
      if tries == 200 { waiting() }
      pause(for: .milliseconds(min(tries, 10)))
    }
    throw Cancelled()
  }
}
