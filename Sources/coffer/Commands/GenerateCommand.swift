import CofferCommandLine
import CofferCredentials
import CofferFront
import CofferKit
import CofferSystem

extension Option {
  fileprivate static let length = value(
    "length", "N", "The password's length; \(Generator.standardLength) by default")
  fileprivate static let omissions = Generator.CharacterClass.allCases.map { kind in
    (kind: kind, option: flag("no-\(kind.rawValue)", "Leave out \(kind.summary)"))
  }
  fileprivate static let noLookalikes = flag(
    "no-lookalikes", "Leave out \(Generator.lookalikes)", aliases: ["no-ambiguous"])
  fileprivate static let exclude = value("exclude", "CHARACTERS", "Leave out these characters")
  fileprivate static let phrase = flag(
    "phrase", "Make a phrase of \(Generator.standardWordCount) words", aliases: ["passphrase"])
  fileprivate static let words = value("words", "N", "Make a phrase of N words")
  fileprivate static let separator = value(
    "separator", "TEXT", "What stands between the words; a space by default")

  fileprivate static var ofPassword: [Option] {
    [.length] + omissions.map(\.option) + [.noLookalikes, .exclude]
  }

  /// What a generated password is to be like.
  static var recipe: [Option] { ofPassword + [.phrase, .words, .separator] }
}

extension Generator.CharacterClass {
  fileprivate var summary: String {
    self == .symbols
      ? "the symbols \(characters)" : "\(characters.prefix(1)) to \(characters.suffix(1))"
  }
}

extension Command {
  static var generate: Command {
    let count = Option.value("count", short: "n", "N", "Make N of them, one to a line")
    return Command(
      "generate", "Make a random password or phrase",
      details: """
        Nothing is saved, and no vault is needed; 'add --generate' and 'edit --generate' take the \
        same options. A password has a character of each class that is not left out. The words of \
        a phrase are from the long list of the Electronic Frontier Foundation (CC BY 3.0).
        """,
      options: Option.recipe + [count, .copy],
      examples: ["coffer generate --length 16 --no-symbols", "coffer generate --words 7 -c"]
    ) { call in
      let (generator, number) = (try call.generator(), try call.number(count, in: 1...100_000))
      if call[.copy] {
        guard number == nil else { throw call.misuse("Give '--count' or '--copy', not both.") }
        return try call.copy(generator.next())
      }
      let bits = generator.bits
      func json() -> JSON {
        ["password": .string(generator.next().text), "bits": .int(bits)]
      }
      if !call[.json] {
        for _ in 0..<(number ?? 1) { try call.output.writeContent((generator.next() + [10])[...]) }
      } else if let number {
        try call.output.jsonArray(0..<number) { _ in json() }
      } else {
        try call.output.json(json())
      }
    }
  }
}

extension Call {
  /// The generator that the options ask for. A weak one gets a warning.
  func generator() throws -> Generator {
    let generator = try has(.phrase) || has(.words) ? phrases() : passwords()
    if generator.bits < Strength.floor {
      Console.warn("That has only \(generator.bits) bits. Use it only where guesses are limited.")
    }
    return generator
  }

  private func phrases() throws -> Generator {
    if let other = Option.ofPassword.first(where: has) {
      throw misuse("'\(other.long)' is for a password of characters, not a phrase.")
    }
    return Generator(
      words: try number(.words, in: Generator.wordCounts) ?? Generator.standardWordCount,
      separator: try self[.separator].map { try text($0, "The separator") } ?? " ")
  }

  private func passwords() throws -> Generator {
    guard !has(.separator) else { throw misuse("'--separator' goes with '--phrase' or '--words'.") }
    guard
      let generator = Generator(
        length: try number(.length, in: Generator.lengths) ?? Generator.standardLength,
        classes: Option.omissions.filter { !has($0.option) }.map(\.kind),
        excluding: (self[.exclude] ?? []).text
          + (has(.noLookalikes) ? Generator.lookalikes : ""))
    else {
      throw misuse("That leaves no characters, or none of a class that is still asked for.")
    }
    return generator
  }
}
