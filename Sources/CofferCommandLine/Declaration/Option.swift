/// A named parameter, such as `--json` or `--to FOLDER`.
///
/// Declared as a static member, one serves both in a command's list and to read its value:
///
///     extension Option { static let json = flag("json", "Print JSON") }
///
/// It is a class so that one list can hold options whose values differ in type. The compiler cannot
/// check `Sendable` for a class with subclasses; every property is a constant.
package class Option: @unchecked Sendable {
  let name: String
  let short: Unicode.Scalar?
  /// Other long names, which work but are never shown.
  let aliases: [String]
  /// What help calls the value. Nil for a flag.
  let placeholder: String?
  let summary: String
  let values: Values
  let count: Count

  fileprivate init(
    _ name: String, _ short: Unicode.Scalar?, _ aliases: [String], _ placeholder: String?,
    _ summary: String, _ values: Values, _ count: Count
  ) {
    self.name = name
    self.short = short
    self.aliases = aliases
    self.placeholder = placeholder
    self.summary = summary
    self.values = values
    self.count = count
  }

  /// An option without a value.
  package static func flag(
    _ name: String, short: Unicode.Scalar? = nil, _ summary: String, aliases: [String] = []
  ) -> OptionOf<Bool> {
    OptionOf(name, short, aliases, nil, summary, .any, .atMostOne)
  }

  /// An option with a value, which may be left out.
  package static func value(
    _ name: String, short: Unicode.Scalar? = nil, _ placeholder: String, _ summary: String,
    values: Values = .any, aliases: [String] = []
  ) -> OptionOf<[UInt8]?> {
    OptionOf(name, short, aliases, placeholder, summary, values, .atMostOne)
  }

  /// An option with a value, which must be given.
  package static func required(
    _ name: String, short: Unicode.Scalar? = nil, _ placeholder: String, _ summary: String,
    values: Values = .any, aliases: [String] = []
  ) -> OptionOf<[UInt8]> {
    OptionOf(name, short, aliases, placeholder, summary, values, .one)
  }

  /// An option with a value, which may be given any number of times.
  package static func list(
    _ name: String, short: Unicode.Scalar? = nil, _ placeholder: String, _ summary: String,
    values: Values = .any, aliases: [String] = []
  ) -> OptionOf<[[UInt8]]> {
    OptionOf(name, short, aliases, placeholder, summary, values, .any)
  }

  static let help = flag("help", short: "h", "Show help")
  static let version = flag("version", "Show the version")

  package var long: String { "--" + name }

  /// `--to FOLDER`.
  var usage: String { long + (placeholder.map { " " + $0 } ?? "") }
}

/// An option that ``Call`` gives back as a `Value`.
package final class OptionOf<Value>: Option, @unchecked Sendable {}
