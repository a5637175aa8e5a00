/// A command, declared once for its parsing, help, completions and manual page.
package struct Command: Sendable {
  let name: String
  let summary: String
  let details: String
  let aliases: [String]
  let arguments: [Argument]
  let options: [Option]
  let subcommands: [Command]
  let examples: [String]
  let action: (@Sendable (Call) throws -> Void)?

  /// - Parameters:
  ///   - summary: One line, without a full stop.
  ///   - details: Paragraphs with an empty line between them. An indented one is not refilled.
  ///   - aliases: Other names, which work but are never shown.
  ///   - action: What it does. Without one, a subcommand must be named.
  package init(
    _ name: String, _ summary: String, details: String = "", aliases: [String] = [],
    arguments: [Argument] = [], options: [Option] = [], subcommands: [Command] = [],
    examples: [String] = [], action: (@Sendable (Call) throws -> Void)? = nil
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.aliases = aliases
    self.arguments = arguments
    self.options = options
    self.subcommands = subcommands
    self.examples = examples
    self.action = action
  }
}

/// Commands under one heading of the overview.
package struct CommandGroup: Sendable {
  static let helpName = "help"

  let title: String
  let commands: [Command]

  package init(_ title: String, _ commands: [Command]) {
    self.title = title
    self.commands = commands
  }
}
