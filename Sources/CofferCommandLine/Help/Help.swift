import CofferSystem

/// The help for one command, or the overview of them all.
struct Help {
  let place: Place
  let width: Int
  let style: Style

  var text: String {
    let command = place.command
    var blocks = [(command.summary + ".").wrapped(to: width), usage]
    blocks += Paragraph.all(in: command.details).map {
      $0.isVerbatim ? $0.lines.map(String.init) : $0.text.wrapped(to: width)
    }
    blocks += place.isRoot ? overview : parameters
    blocks.append(section("Examples", command.examples.map { "  " + $0 }))
    blocks.append(footer.wrapped(to: width))
    return blocks.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") + "\n" }
      .joined(separator: "\n")
  }

  private var usage: [String] {
    place.usages.flatMap { $0.wrapped(to: width - 7) }.enumerated().map {
      ($0.offset == 0 ? style.bold("Usage:") + " " : spaces(7)) + $0.element
    }
  }

  private var overview: [[String]] {
    // One column for every group, so that the summaries line up down the page.
    let column = place.command.subcommands.map(\.name.columns).max() ?? 0
    return place.program.groups.map {
      section($0.title, rows($0.commands.map(\.definition), column: column))
    } + [section("Options for every command", rows(place.program.globals))]
  }

  private var parameters: [[String]] {
    [
      section("Commands", rows(place.command.subcommands.map(\.definition))),
      section("Arguments", rows(place.command.arguments.map(\.definition))),
      section("Options", rows(place.command.options)),
    ]
  }

  private var footer: String {
    place.isRoot
      ? "Run '\(place.title) help COMMAND' for more about a command."
      : "Run '\(place.program.name) help' for the options that every command takes."
  }

  private func section(_ title: String, _ lines: [String]) -> [String] {
    lines.isEmpty ? [] : [style.bold(title + ":")] + lines
  }

  private func rows(_ options: [Option]) -> [String] {
    let indent = spaces(options.contains { $0.short != nil } ? 4 : 0)
    return rows(
      options.map {
        let term = ($0.short == nil ? indent : "") + $0.definition.term
        return Definition(term: term, meaning: $0.definition.meaning)
      })
  }

  /// Terms beside their meanings. A term that would crowd its meaning gets a line of its own.
  private func rows(_ definitions: [Definition], column: Int? = nil) -> [String] {
    let fitting = definitions.map(\.term.columns).filter { $0 <= width * 2 / 5 }
    let margin = (column ?? fitting.max() ?? 2) + 4
    return definitions.flatMap { definition in
      let term = "  " + definition.term
      let lines = definition.meaning.wrapped(to: width - margin)
      let indented = lines.map { spaces(margin) + $0 }
      guard term.columns + 2 <= margin, let first = lines.first else { return [term] + indented }
      return [term + spaces(margin - term.columns) + first] + indented.dropFirst()
    }
  }
}

extension Help {
  /// Lines of more than 100 columns are hard to read, however wide the terminal.
  init(_ place: Place, for output: Output) {
    self.init(place: place, width: min(output.width ?? 80, 100), style: output.style)
  }
}
