/// Something that reads bytes from outside. It may throw whatever it likes, and must neither trap,
/// nor hang, nor take much memory.
struct Parser: Sendable, CustomStringConvertible {
  let description: String
  /// Sound inputs to start from.
  let seeds: @Sendable () throws -> [[UInt8]]
  let parse: @Sendable ([UInt8]) throws -> Void

  init(
    _ name: String, seeds: @autoclosure @escaping @Sendable () throws -> [[UInt8]],
    parse: @escaping @Sendable ([UInt8]) throws -> Void
  ) {
    (description, self.seeds, self.parse) = (name, seeds, parse)
  }

  static let all =
    stored + messages + credentials + importers + mirrors + references + cleaning + takeout
}
