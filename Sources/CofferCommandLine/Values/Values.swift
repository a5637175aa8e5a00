/// What an option or argument takes, for checking, help and completion.
package enum Values: Equatable, Sendable {
  /// Anything. Nothing is completed.
  case any
  case file
  case folder
  /// One of these and nothing else.
  case choices([String])
  /// Anything, but these are completed.
  case suggested([String])
  /// Anything, but names of this kind are completed, which the ``Program``'s supplier gives.
  case supplied(String)

  /// The raw values of an enumeration, which ``Call`` can turn back into its cases.
  package static func cases<Choice: CaseIterable & RawRepresentable<String>>(of _: Choice.Type)
    -> Values
  {
    .choices(Choice.allCases.map(\.rawValue))
  }
}

/// How many times an option or argument may be given.
enum Count {
  case one, atMostOne, atLeastOne, any

  var isRequired: Bool { self == .one || self == .atLeastOne }
  var repeats: Bool { self == .atLeastOne || self == .any }
}
