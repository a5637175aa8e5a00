import CofferBlocks
import CofferModel

/// Shows that its holder has shut every other reader and writer of the catalog out.
package struct WriteAccess {
  fileprivate init() {}
}

extension Heap {
  /// Runs `body` under one of the store's locks, telling `monitor` if that takes a while.
  package func holding<Result>(
    _ lock: Lock, exclusively: Bool, _ monitor: Monitor, _ body: () throws -> Result
  ) throws -> Result {
    try holding(
      lock, exclusively: exclusively, until: monitor.cancellation,
      waiting: { monitor.tell("Waiting for another program that is using the store.") }, body)
  }

  package func writing<Result>(_ monitor: Monitor, _ body: (WriteAccess) throws -> Result) throws
    -> Result
  {
    try holding(.catalog, exclusively: true, monitor) { try body(WriteAccess()) }
  }
}
