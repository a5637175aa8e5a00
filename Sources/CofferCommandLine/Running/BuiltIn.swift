extension CommandGroup {
  /// The commands that come of the declarations themselves.
  static func builtIn(program: String) -> CommandGroup {
    let topic = Argument.list("COMMAND", "The command to explain", mayBeEmpty: true)
    let help = Command(helpName, "Explain a command", arguments: [topic]) { call in
      var place = Place(rootOf: call.place.program)
      for word in call[topic] where !place.children.isEmpty {
        guard let child = place.child(named: word) else { throw place.unknownCommand(word) }
        place = child
      }
      try call.output.write(Help(place, for: call.output).text)
    }

    let shell = Argument.required("SHELL", "The shell", values: .cases(of: Shell.self))
    let completions = Command(
      "completions", "Print the completion script for a shell", arguments: [shell],
      examples: [
        "source <(\(program) completions bash)",
        "source <(\(program) completions zsh)",
        "\(program) completions fish | source",
      ]
    ) { call in
      try call.output.write(call.choice(shell, as: Shell.self)?.script(for: program) ?? "")
    }

    let manual = Command(
      "manual", "Print the manual page", examples: ["\(program) manual | man -l -"]
    ) { call in
      try call.output.write(Manual(call.place.program).text)
    }
    return CommandGroup("Help", [help, completions, manual])
  }
}
