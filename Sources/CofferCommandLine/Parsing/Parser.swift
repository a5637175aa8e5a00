import CofferSystem

/// Reads a command line a word at a time. Completion uses it too, so the two always agree.
struct Parser {
  private(set) var place: Place
  private(set) var positionals: [[UInt8]] = []
  /// The option whose value comes next.
  private(set) var pending: Option?
  /// Whether `--` has been seen.
  private(set) var optionsEnded = false
  private var given: [String: [[UInt8]]] = [:]
  /// The first mistake. It is held back so that a later `--help` still works.
  private var mistake: UsageError?

  init(_ program: Program) { place = Place(rootOf: program) }

  func has(_ option: Option) -> Bool { given[option.name] != nil }

  /// Whether the next word could name a subcommand.
  var mayDescend: Bool {
    positionals.isEmpty && !place.command.subcommands.isEmpty
      && (!optionsEnded || place.command.action == nil)
  }

  /// Takes the next word. Only an unknown command throws, since nothing after one has a meaning.
  mutating func take(_ word: [UInt8]) throws {
    if let option = pending {
      pending = nil
      // In `--to --move` the value was forgotten; it is not a folder called `--move`.
      guard spellsOption(word) else { return record(option, word) }
      note(place.missingValue(option))
    }
    if optionsEnded || word.count < 2 || word[0] != .dash {
      try takePositional(word)
    } else if word == [.dash, .dash] {
      optionsEnded = true
    } else if word[1] == .dash {
      takeLong(word.dropFirst(2))
    } else {
      takeShort(word.dropFirst())
    }
  }

  /// Checks the line as a whole, and shares the positional words out among the arguments.
  func finish(output: Output) throws -> Call {
    if let mistake { throw mistake }
    if let pending { throw place.missingValue(pending) }
    let arguments = try shareOut()
    for option in place.options where option.count.isRequired && !has(option) {
      throw place.missing(option.usage)
    }
    return Call(output: output, place: place, options: given, arguments: arguments)
  }

  /// The options so far, unchecked.
  var unfinished: Call {
    Call(output: Output(.standardOutput), place: place, options: given, arguments: [:])
  }

  private func spellsOption(_ word: [UInt8]) -> Bool {
    if word.starts(with: [.dash, .dash]) { return place.option(named: Array(word[2...])) != nil }
    return word.count == 2 && word[0] == .dash && place.option(letter: word[1]) != nil
  }

  private mutating func takePositional(_ word: [UInt8]) throws {
    if mayDescend, let child = place.child(named: word) {
      for option in place.command.options where has(option) {
        let name = Array(option.name.utf8)
        if child.option(named: name) == nil { note(child.unknownOption(name)) }
      }
      place = child
    } else if mayDescend && place.command.arguments.isEmpty {
      throw mistake ?? place.unknownCommand(word)
    } else {
      positionals.append(word)
    }
  }

  /// `name` or `name=value`.
  private mutating func takeLong(_ text: ArraySlice<UInt8>) {
    let name = Array(text.prefix { $0 != .equals })
    let value = name.count < text.count ? Array(text.dropFirst(name.count + 1)) : nil
    guard let option = place.option(named: name) else { return note(place.unknownOption(name)) }
    switch (option.placeholder, value) {
    case (nil, nil): record(option, [])
    case (nil, _?): note(place.unwantedValue(option))
    case (_?, nil): pending = option
    case (_?, let value?): record(option, value)
    }
  }

  /// Flags, of which the last may be an option with its value: `rf`, `ro`, `roDIR`.
  private mutating func takeShort(_ letters: ArraySlice<UInt8>) {
    if letters.count > 1, let option = place.option(named: Array(letters)) {
      return note(place.missingDash(option))
    }
    for index in letters.indices {
      guard let option = place.option(letter: letters[index]) else {
        return note(place.unknownOption(letter: letters[index]))
      }
      let rest = letters[(index + 1)...]
      if option.placeholder == nil {
        if rest.first == .equals { return note(place.unwantedValue(option)) }
        record(option, [])
      } else if rest.isEmpty {
        pending = option
      } else {
        return record(option, Array(rest.dropFirst(rest.first == .equals ? 1 : 0)))
      }
    }
  }

  private mutating func record(_ option: Option, _ value: [UInt8]) {
    if has(option) && !option.count.repeats { note(place.repeated(option)) }
    if let refusal = option.values.refusal(of: value, for: "'\(option.long)'") { note(refusal) }
    given[option.name, default: []].append(value)
  }

  private mutating func note(_ error: UsageError) { mistake = mistake ?? error }

  private func shareOut() throws -> [String: [[UInt8]]] {
    let arguments = place.command.arguments
    var spare = max(0, positionals.count - arguments.count(where: \.count.isRequired))
    var rest = positionals[...]
    var shares: [String: [[UInt8]]] = [:]
    for argument in arguments {
      let least = argument.count.isRequired ? 1 : 0
      guard rest.count >= least else { throw place.missing(argument.name) }
      let extra = argument.count.repeats ? spare : min(spare, 1 - least)
      let share = Array(rest.prefix(least + extra))
      for word in share {
        if let refusal = argument.values.refusal(of: word, for: argument.name) { throw refusal }
      }
      shares[argument.name] = share
      rest = rest.dropFirst(share.count)
      spare -= extra
    }
    guard rest.isEmpty else { throw place.surplusArguments }
    return shares
  }
}

extension UInt8 {
  static var dash: UInt8 { UInt8(ascii: "-") }
  static var equals: UInt8 { UInt8(ascii: "=") }
}
