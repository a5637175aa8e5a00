/// A command, as it is reached in a program.
struct Place {
  let program: Program
  let command: Command
  /// The commands named on the way here, this one included.
  let names: [String]

  var isRoot: Bool { names.isEmpty }

  /// `coffer trash restore`.
  var title: String { ([program.name] + names).joined(separator: " ") }

  var helpAdvice: String { "Run '\(title) --help' to see how it is used." }

  /// Every option that is accepted here.
  var options: [Option] { command.options + program.globals }

  var children: [Place] {
    command.subcommands.map { Place(program: program, command: $0, names: names + [$0.name]) }
  }

  /// Every command below this one, each before its own subcommands.
  var descendants: [Place] { children.flatMap { [$0] + $0.descendants } }

  func child(named word: [UInt8]) -> Place? {
    children.first { word.isOne(of: [$0.command.name] + $0.command.aliases) }
  }

  func option(named word: [UInt8]) -> Option? {
    options.first { word.isOne(of: [$0.name] + $0.aliases) }
  }

  func option(letter: UInt8) -> Option? { options.first { $0.short == Unicode.Scalar(letter) } }
}

extension Place {
  init(rootOf program: Program) { self.init(program: program, command: program.root, names: []) }
}

extension [UInt8] {
  func isOne(of names: [String]) -> Bool { names.contains { elementsEqual($0.utf8) } }
}
