/// A way for long work to learn that it should stop.
package struct Cancellation: Sendable {
  package static let never = Cancellation { false }

  private let isRequested: @Sendable () -> Bool

  package init(_ isRequested: @escaping @Sendable () -> Bool) { self.isRequested = isRequested }

  package func check() throws {
    if isRequested() { throw Cancelled() }
  }
}

/// Thrown by work that stopped because it was asked to.
package struct Cancelled: Error {
  package init() {}
}
