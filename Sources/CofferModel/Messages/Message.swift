/// What an error or a notice tells a person: a reason, and what to do about it. It never holds a
/// secret.
package struct Message: Hashable, Codable, Sendable {
  package let reason: Reason
  package private(set) var remedies: [Remedy]
  /// What was being done, and what has come of it.
  private var before = ""
  private var after = ""

  package init(_ reason: Reason, remedy: Remedy? = nil) {
    self.reason = reason
    remedies = remedy.map { [$0] } ?? []
  }

  package init(_ text: String, remedy: Remedy? = nil) { self.init(.stated(text), remedy: remedy) }

  /// Only a next step.
  package init(_ remedy: Remedy) { self.init("", remedy: remedy) }

  /// The same, led by what was being done.
  package func introduced(by text: String) -> Message {
    var message = self
    message.before = Self.join([text, before])
    return message
  }

  /// The same, with more to be said or done.
  package func adding(_ text: String = "", remedy: Remedy? = nil) -> Message {
    var message = self
    message.after = Self.join([after, text])
    if let remedy { message.remedies.append(remedy) }
    return message
  }

  /// The whole of it, with each remedy in a front's words.
  ///
  /// - Parameter reason: The front's own words for the reason, if it has any.
  package func worded(by words: (Remedy) -> String, reason own: String? = nil) -> String {
    Self.join([before, own ?? reason.description, after] + remedies.map(words))
  }

  private static func join(_ parts: [String]) -> String {
    parts.filter { !$0.isEmpty }.joined(separator: " ")
  }
}

extension Message: ExpressibleByStringInterpolation, CustomStringConvertible {
  package init(stringLiteral text: String) { self.init(.stated(text)) }

  /// In the library's words.
  package var description: String { worded(by: \.description) }
}
