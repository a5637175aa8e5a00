import CofferSystem

// People type passwords where they do not belong, and messages end up in logs. So these quote the
// name of an unknown command or option, and never an argument or a value.
extension Place {
  var missingSubcommand: UsageError {
    UsageError("'\(title)' needs a command. Add \(quoted(command.subcommands.map(\.name))).")
  }

  var surplusArguments: UsageError {
    if command.arguments.isEmpty {
      return UsageError("'\(title)' takes no arguments. \(helpAdvice)")
    }
    let usage = command.arguments.map(\.usage).joined(separator: " ")
    return UsageError(
      "Too many arguments: '\(title)' takes \(usage). "
        + "Put quotes around one that has spaces, or run '\(title) --help'.")
  }

  func unknownCommand(_ word: [UInt8]) -> UsageError {
    let names = command.subcommands.map(\.name)
    if let guess = guess(word, among: names) {
      return UsageError("'\(title)' has no command '\(word.printable)'. \(guess)")
    }
    if isRoot {
      return UsageError(
        "'\(title)' has no command '\(word.printable)'. Run '\(title) help' to see them all.")
    }
    // Below the top this may be a stray secret, as in `pin 1234`.
    return UsageError("'\(title)' has no such command. Use \(quoted(names)).")
  }

  func unknownOption(_ name: [UInt8]) -> UsageError {
    unknownOption(
      spelled: "--" + name.printable, guess: guess(name, among: options.map(\.name), prefix: "--"),
      isKnownBelow: descendants.contains { $0.option(named: name) != nil })
  }

  /// Only the one letter is quoted: the rest of `-pSECRET` may be a value.
  func unknownOption(letter: UInt8) -> UsageError {
    unknownOption(
      spelled: "-" + [letter].printable, guess: nil,
      isKnownBelow: descendants.contains { $0.option(letter: letter) != nil })
  }

  private func unknownOption(spelled: String, guess: String?, isKnownBelow: Bool) -> UsageError {
    if isKnownBelow {
      return UsageError("'\(spelled)' is not for every command. Put it after the command's name.")
    }
    let advice = guess ?? "Run '\(title) --help' to see its options."
    return UsageError("'\(title)' has no option '\(spelled)'. \(advice)")
  }

  func missing(_ usage: String) -> UsageError {
    UsageError("'\(title)' needs \(usage). \(helpAdvice)")
  }

  func missingValue(_ option: Option) -> UsageError {
    UsageError("'\(option.long)' needs a value. Write '\(option.usage)'.")
  }

  func unwantedValue(_ option: Option) -> UsageError {
    UsageError("'\(option.long)' takes no value. Write it alone.")
  }

  func missingDash(_ option: Option) -> UsageError {
    UsageError("A long option takes two dashes. Write '\(option.long)'.")
  }

  func repeated(_ option: Option) -> UsageError {
    UsageError("'\(option.long)' is given twice. Give it once.")
  }
}

extension Values {
  /// Why `value` will not do for the option or argument that messages call `label`, if it will not.
  func refusal(of value: [UInt8], for label: String) -> UsageError? {
    guard case .choices(let choices) = self, !value.isOne(of: choices) else { return nil }
    let advice = guess(value, among: choices) ?? "Use \(quoted(choices))."
    return UsageError("That is not a choice for \(label). \(advice)")
  }
}

/// Offers the names that are a slip away from `word`, or else those that begin with it.
private func guess(_ word: [UInt8], among names: [String], prefix: String = "") -> String? {
  var close = suggestions(for: String(decoding: word, as: UTF8.self), among: names)
  if close.isEmpty && word.count >= 3 { close = names.filter { $0.utf8.starts(with: word) } }
  return close.isEmpty ? nil : "Did you mean \(quoted(close.map { prefix + $0 }))?"
}

private func quoted(_ names: [String]) -> String { alternatives(names.map { "'\($0)'" }) }

/// `a, b or c`.
func alternatives(_ names: [String]) -> String {
  guard names.count > 1, let last = names.last else { return names.joined() }
  return names.dropLast().joined(separator: ", ") + " or " + last
}
