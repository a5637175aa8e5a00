import CofferCrypto

/// Makes random passwords or phrases to one recipe. All that fit it are equally likely.
package struct Generator: Sendable {
  package enum CharacterClass: String, CaseIterable, Sendable {
    case lowercase, uppercase, digits, symbols

    /// The symbols are those that few sites refuse, and that need no escape inside single quotes.
    package var characters: String {
      switch self {
      case .lowercase: "abcdefghijklmnopqrstuvwxyz"
      case .uppercase: "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
      case .digits: "0123456789"
      case .symbols: "!#$%&*+-=?@^_"
      }
    }
  }

  package static let lengths = 4...1024
  package static let standardLength = 24
  package static let wordCounts = 3...64
  package static let standardWordCount = 6
  /// Characters that many typefaces do not tell apart.
  package static let lookalikes = "0Oo1Il"

  /// A result has something from each of these.
  private let groups: [[String]]
  private let count: Int
  private let separator: String

  /// Passwords of the standard length, with a character of every class.
  package static let standard = Generator(
    groups: CharacterClass.allCases.map { $0.characters.map(String.init) })

  private init(groups: [[String]]) {
    (self.groups, count, separator) = (groups, Self.standardLength, "")
  }

  /// Passwords with a character of each class. Nil if there is no class, or `excluded` empties one.
  package init?(
    length: Int = standardLength, classes: [CharacterClass] = CharacterClass.allCases,
    excluding excluded: String = ""
  ) {
    precondition(Self.lengths.contains(length))
    groups = CharacterClass.allCases.filter(classes.contains).map { kind in
      kind.characters.filter { !excluded.contains($0) }.map(String.init)
    }
    guard !groups.isEmpty, !groups.contains([]) else { return nil }
    (count, separator) = (length, "")
  }

  /// Phrases of words from the EFF's long list.
  package init(words: Int, separator: String = " ") {
    precondition(Self.wordCounts.contains(words))
    (groups, count, self.separator) = ([effWords], words, separator)
  }

  /// One that lacks a class is thrown away whole, since mending it would favour some over others.
  package func next() -> [UInt8] {
    let all = groups.enumerated().flatMap { index, group in group.map { (group: index, text: $0) } }
    while true {
      let drawn = (0..<count).map { _ in all[Random.number(below: all.count)] }
      if Set(drawn.map(\.group)).count == groups.count {
        return Array(drawn.map(\.text.utf8).joined(separator: separator.utf8))
      }
    }
  }

  /// The logarithm of the number of results, rounded down.
  package var bits: Int {
    let size = Double(groups.reduce(0) { $0 + $1.count })
    // The share of all draws that miss no group, by inclusion and exclusion.
    let share = (0..<1 << groups.count).reduce(0.0) { sum, missed in
      let left = groups.indices.filter { missed >> $0 & 1 == 0 }.reduce(0) { $0 + groups[$1].count }
      let chance = (0..<count).reduce(1.0) { product, _ in product * Double(left) / size }
      return missed.nonzeroBitCount.isMultiple(of: 2) ? sum + chance : sum - chance
    }
    // The number itself may be too large for a Double, so its exponent is kept apart.
    var (bits, rest) = (0, share)
    for _ in 0..<count { (bits, rest) = (bits + (rest * size).exponent, (rest * size).significand) }
    return bits
  }
}
