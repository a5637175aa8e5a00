/// A command line that asks for nothing the program can do.
package struct UsageError: Error, Equatable, CustomStringConvertible {
  package let description: String

  /// - Parameter message: The cause, then the next step.
  package init(_ message: String) { description = message }
}
