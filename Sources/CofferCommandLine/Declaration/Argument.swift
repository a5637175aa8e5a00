/// A parameter known by its position, such as `PATH`.
///
/// It is a class, and `Sendable`, for the reasons that ``Option`` is.
package class Argument: @unchecked Sendable {
  let name: String
  let summary: String
  let values: Values
  let count: Count

  fileprivate init(_ name: String, _ summary: String, _ values: Values, _ count: Count) {
    self.name = name
    self.summary = summary
    self.values = values
    self.count = count
  }

  package static func required(_ name: String, _ summary: String, values: Values = .any)
    -> ArgumentOf<[UInt8]>
  {
    ArgumentOf(name, summary, values, .one)
  }

  package static func optional(_ name: String, _ summary: String, values: Values = .any)
    -> ArgumentOf<[UInt8]?>
  {
    ArgumentOf(name, summary, values, .atMostOne)
  }

  /// Takes every word that the required arguments after it leave over.
  package static func list(
    _ name: String, _ summary: String, values: Values = .any, mayBeEmpty: Bool = false
  ) -> ArgumentOf<[[UInt8]]> {
    ArgumentOf(name, summary, values, mayBeEmpty ? .any : .atLeastOne)
  }

  /// `PATH`, `[PATH]`, `PATH...` or `[PATH...]`.
  var usage: String {
    let text = count.repeats ? name + "..." : name
    return count.isRequired ? text : "[\(text)]"
  }
}

/// An argument that ``Call`` gives back as a `Value`.
package final class ArgumentOf<Value>: Argument, @unchecked Sendable {}
