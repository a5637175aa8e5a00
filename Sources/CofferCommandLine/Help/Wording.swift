// What the help and the manual page say in the same words.

extension Option {
  var definition: Definition {
    let note = count.repeats ? " (may be repeated)" : count.isRequired ? " (required)" : ""
    let term = (short.map { "-\($0), " } ?? "") + usage
    return Definition(term: term, meaning: summary + values.listing + note)
  }
}

extension Argument {
  var definition: Definition { Definition(term: name, meaning: summary + values.listing) }
}

extension Command {
  var definition: Definition { Definition(term: name, meaning: summary) }
}

extension Values {
  fileprivate var listing: String {
    if case .choices(let choices) = self { ": " + alternatives(choices) } else { "" }
  }
}

extension Place {
  /// The ways to call the command, one to a line.
  var usages: [String] {
    if isRoot { return ["\(title) COMMAND [ARGUMENTS] [OPTIONS]"] }
    let words =
      [title] + command.arguments.map(\.usage)
      + command.options.filter(\.count.isRequired).map(\.usage)
      + (command.options.allSatisfy(\.count.isRequired) ? [] : ["[OPTIONS]"])
    let own = command.action == nil ? [] : [words.joined(separator: " ")]
    return own + children.flatMap(\.usages)
  }
}

/// A run of lines of a description, between empty ones.
struct Paragraph {
  let lines: [Substring]

  static func all(in text: String) -> [Paragraph] {
    text.split(separator: "\n", omittingEmptySubsequences: false).split(separator: "")
      .map { Paragraph(lines: Array($0)) }
  }

  /// Whether it is indented, and so is to be shown as it stands.
  var isVerbatim: Bool { lines.first?.first == " " }

  var text: String { lines.joined(separator: " ") }
}
