/// The manual page of a whole program, in roff.
struct Manual {
  private let root: Place

  init(_ program: Program) { root = Place(rootOf: program) }

  var text: String {
    let program = root.program
    let source = escape("\(program.name) \(program.version)")
    var lines = [".TH \(escape(program.name.uppercased())) 1 \"\" \"\(source)\" \"User Commands\""]
    // A hyphen added at a line's end would read as part of an option's name.
    lines += [".nh", ".ad l"]
    lines += section("Name", [escape("\(program.name) - \(root.command.summary)")])
    lines += section("Synopsis", root.usages.map(bold))
    lines += section("Description", paragraphs(root.command.details))
    lines += section("Options", list(program.globals.map(\.definition)))
    for group in program.groups {
      let places = root.descendants.filter { place in
        group.commands.contains { $0.name == place.names.first }
      }
      lines += section(group.title, places.flatMap(describe))
    }
    lines += section("Examples", verbatim(root.command.examples))
    for extra in program.sections {
      lines += section(extra.title, paragraphs(extra.text) + list(extra.definitions))
    }
    return lines.joined(separator: "\n") + "\n"
  }

  private func describe(_ place: Place) -> [String] {
    let command = place.command
    let usage = command.action == nil ? nil : place.usages.first
    return [".SS \"\(escape(usage ?? place.title))\"", escape(command.summary + ".")]
      + paragraphs(command.details)
      + list(command.arguments.map(\.definition) + command.options.map(\.definition))
      + verbatim(command.examples.map { "  " + $0 })
  }

  private func section(_ title: String, _ lines: [String]) -> [String] {
    if lines.isEmpty { return [] }
    return [".SH \"\(escape(title.uppercased()))\""] + lines.drop { $0 == ".PP" }
  }

  private func paragraphs(_ text: String) -> [String] {
    Paragraph.all(in: text).flatMap {
      $0.isVerbatim ? verbatim($0.lines.map(String.init)) : [".PP", escape($0.text)]
    }
  }

  private func verbatim(_ lines: [String]) -> [String] {
    lines.isEmpty ? [] : [".PP", ".nf"] + lines.map(escape) + [".fi"]
  }

  private func list(_ definitions: [Definition]) -> [String] {
    definitions.flatMap { [".TP", bold($0.term), escape($0.meaning)] }
  }

  private func bold(_ text: String) -> String { #"\fB\#(escape(text))\fR"# }

  /// Keeps roff from obeying the text, and from beautifying what people will copy into a shell.
  private func escape(_ text: String) -> String {
    var escaped = text.first == "." ? #"\&"# : ""
    for scalar in text.unicodeScalars {
      switch scalar {
      case "\\": escaped += #"\e"#
      case "-": escaped += #"\-"#
      case "'": escaped += #"\(aq"#
      case "\"": escaped += #"\(dq"#
      case "`": escaped += #"\(ga"#
      case "~": escaped += #"\(ti"#
      case "^": escaped += #"\(ha"#
      case _ where scalar.isASCII: escaped.unicodeScalars.append(scalar)
      default:
        let code = String(scalar.value, radix: 16, uppercase: true)
        escaped += #"\[u\#(String(repeating: "0", count: max(0, 4 - code.count)))\#(code)]"#
      }
    }
    return escaped
  }
}
