/// One run of a command: what it was given, checked against its declaration.
///
/// Values are bytes, because a name need not be UTF-8. An option that the command does not declare
/// reads as not given.
package struct Call {
  /// The standard output. It is flushed when the command returns or throws.
  package let output: Output
  let place: Place
  let options: [String: [[UInt8]]]
  let arguments: [String: [[UInt8]]]

  package func has(_ option: Option) -> Bool { options[option.name] != nil }
  package func all(_ option: Option) -> [[UInt8]] { options[option.name] ?? [] }
  package func all(_ argument: Argument) -> [[UInt8]] { arguments[argument.name] ?? [] }

  package subscript(flag: OptionOf<Bool>) -> Bool { has(flag) }
  package subscript(option: OptionOf<[UInt8]?>) -> [UInt8]? { all(option).first }
  package subscript(option: OptionOf<[UInt8]>) -> [UInt8] { all(option).first ?? [] }
  package subscript(option: OptionOf<[[UInt8]]>) -> [[UInt8]] { all(option) }

  package subscript(argument: ArgumentOf<[UInt8]?>) -> [UInt8]? { all(argument).first }
  package subscript(argument: ArgumentOf<[UInt8]>) -> [UInt8] { all(argument).first ?? [] }
  package subscript(argument: ArgumentOf<[[UInt8]]>) -> [[UInt8]] { all(argument) }

  /// A whole number within `range`.
  package func number(_ option: Option, in range: ClosedRange<Int> = 0...Int.max) throws -> Int? {
    try all(option).first.map { try Quantity.number($0, in: range, for: "'\(option.long)'") }
  }

  package func number(_ argument: Argument, in range: ClosedRange<Int> = 0...Int.max) throws -> Int?
  {
    try all(argument).first.map { try Quantity.number($0, in: range, for: argument.name) }
  }

  /// A count of bytes, such as `4096`, `10M`, `1.5G` or `2GiB`. `MB` and the like are decimal.
  package func size(_ option: Option) throws -> Int? {
    try all(option).first.map { try Quantity.size($0, for: "'\(option.long)'") }
  }

  package func size(_ argument: Argument) throws -> Int? {
    try all(argument).first.map { try Quantity.size($0, for: argument.name) }
  }

  /// A length of time, such as `90s`, `15m` or `1h30m`.
  package func seconds(_ option: Option) throws -> Int? {
    try all(option).first.map { try Quantity.seconds($0, for: "'\(option.long)'") }
  }

  package func seconds(_ argument: Argument) throws -> Int? {
    try all(argument).first.map { try Quantity.seconds($0, for: argument.name) }
  }

  /// The case that was chosen, for a declaration with ``Values/cases(of:)``.
  package func choice<Choice: RawRepresentable<String>>(_ option: Option, as _: Choice.Type)
    -> Choice?
  {
    all(option).first.flatMap { Choice(rawValue: String(decoding: $0, as: UTF8.self)) }
  }

  package func choice<Choice: RawRepresentable<String>>(_ argument: Argument, as _: Choice.Type)
    -> Choice?
  {
    all(argument).first.flatMap { Choice(rawValue: String(decoding: $0, as: UTF8.self)) }
  }

  /// An error for a mistake that only the command can see. It points to the command's help.
  package func misuse(_ cause: String) -> UsageError { UsageError("\(cause) \(place.helpAdvice)") }
}
