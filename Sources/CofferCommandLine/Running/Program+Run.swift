import CofferSystem

extension Program {
  /// - Parameters:
  ///   - options: Those that every command takes, before or after its name.
  ///   - sections: What the manual page says after the commands.
  package init(
    _ name: String, _ summary: String, version: String, details: String = "",
    options: [Option] = [], groups: [CommandGroup], examples: [String] = [],
    sections: [ManualSection] = [], supplier: @escaping Supplier = { _, _, _ in [] }
  ) {
    self.supplier = supplier
    self.version = version
    self.groups = groups + [.builtIn(program: name)]
    self.sections = sections
    globals = options + [.help, .version]
    root = Command(
      name, summary, details: details, subcommands: self.groups.flatMap(\.commands),
      examples: examples)
  }

  /// Does what the words after the program's name ask for, and flushes `output`.
  ///
  /// - Parameter before: Called with a command's name before it runs, unless it is built in.
  /// - Throws: ``UsageError`` if they ask for nothing that is declared; else what the command does.
  package func run(
    _ words: [[UInt8]], output: Output = Output(.standardOutput),
    before: (String) -> Void = { _ in }
  ) throws {
    do {
      try dispatch(words, output: output, before: before)
    } catch {
      // A command that partly failed has still reported; its error is the one that matters.
      try? output.flush()
      throw error
    }
    try output.flush()
  }

  private func dispatch(_ words: [[UInt8]], output: Output, before: (String) -> Void) throws {
    if words.first == Array(Completion.request.utf8) {
      return try output.write(Completion(of: Array(words.dropFirst()), in: self).reply)
    }
    var parser = Parser(self)
    for word in words { try parser.take(word) }
    if parser.has(.help) { return try output.write(Help(parser.place, for: output).text) }
    if parser.has(.version) { return try output.line("\(name) \(version)") }
    let call = try parser.finish(output: output)
    guard let action = parser.place.command.action else {
      guard parser.place.isRoot else { throw parser.place.missingSubcommand }
      return try output.write(Help(parser.place, for: output).text)
    }
    let command = parser.place.command.name
    if groups.last?.commands.contains(where: { $0.name == command }) != true { before(command) }
    try action(call)
  }
}
