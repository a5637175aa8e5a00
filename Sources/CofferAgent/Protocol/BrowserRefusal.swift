import CofferKit

/// Why the agent will not do what a browser asks.
package enum BrowserRefusal: UInt8, Error {
  case locked
  case unpaired
  /// The id is not that of a login which this connection has been given.
  case notServed
  /// The person said no or did not answer, or too many requests are waiting.
  case denied
}
