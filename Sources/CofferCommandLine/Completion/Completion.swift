/// What may stand at the cursor. No command is run for it.
enum Completion {
  case files
  case folders
  /// Every word that fits here. The shell picks those that match what has been typed.
  case words([Definition])
  /// Those that may replace what has been typed. The shell quotes them, and puts no space after a slash.
  case names([String])

  /// The first argument with which a ``Shell``'s script asks. The words of the line follow it.
  static let request = "__complete"

  /// - Parameter words: Those after the program's name. The last is the one being typed.
  init(of words: [[UInt8]], in program: Program) {
    var parser = Parser(program)
    guard (try? words.dropLast().forEach({ try parser.take($0) })) != nil else {
      self = .words([])
      return
    }
    self = parser.completion(of: words.last ?? [])
  }

  fileprivate init(_ values: Values?, typed: [UInt8], after parser: Parser) {
    switch values {
    case .supplied(let kind):
      self = .names((try? parser.place.program.supplier(kind, typed, parser.unfinished)) ?? [])
    case .file: self = .files
    case .folder: self = .folders
    case .choices(let words), .suggested(let words):
      self = .words(words.map { Definition(term: $0, meaning: "") })
    case .any, nil: self = .words([])
    }
  }

  /// The kind on one line, then each word with a tab and its meaning.
  var reply: String {
    switch self {
    case .files: "files\n"
    case .folders: "folders\n"
    case .names(let names): "names\n" + names.map { $0 + "\n" }.joined()
    case .words(let definitions):
      "words\n" + definitions.map { "\($0.term)\t\($0.meaning)\n" }.joined()
    }
  }
}

extension Parser {
  fileprivate func completion(of word: [UInt8]) -> Completion {
    if let pending { return Completion(pending.values, typed: word, after: self) }
    if word.first == .dash && !optionsEnded {
      if let end = word.firstIndex(of: .equals) {
        let option = place.option(named: Array(word[..<end].dropFirst(2)))
        return Completion(option?.values, typed: Array(word[(end + 1)...]), after: self)
      }
      let open = place.options.filter { $0.count.repeats || !has($0) }
      return .words(open.map { Definition(term: $0.long, meaning: $0.summary) })
    }
    if mayDescend { return .words(place.command.subcommands.map(\.definition)) }
    if place.names == [CommandGroup.helpName] {
      let topic = positionals.reduce(Place(rootOf: place.program)) { $0?.child(named: $1) }
      return .words(topic?.command.subcommands.map(\.definition) ?? [])
    }
    let next = place.command.arguments.enumerated().first {
      $0.offset == positionals.count || $0.element.count.repeats
    }
    return Completion(next?.element.values, typed: word, after: self)
  }
}
