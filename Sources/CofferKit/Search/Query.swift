import CofferSystem

/// What someone is looking for: words, without case or accents.
struct Query: Sendable {
  /// Each has a bit in a ``Mask``.
  static let mostWords = 64

  /// Which of the words something has.
  typealias Mask = UInt64

  let words: [Word]
  let dates: [DatePhrase]
  /// The letters and digits of all the words, to compare with those of a title.
  private let spelling: [UInt8]

  init(_ text: String) throws {
    let folded = text.utf8.folded
    let all = folded.split { $0 <= 32 || $0 == .slash }.map { [UInt8]($0) }.withoutRepeats
    guard all.count <= Self.mostWords else {
      throw CofferError(.invalid, "A search may have at most \(Self.mostWords) words. Give fewer.")
    }
    (words, spelling) = (all.map(Word.init), folded.filter(\.isOfWord))
    dates = DatePhrase.all(among: all)
  }

  /// - Parameter title: Folded.
  func isAll(of title: ArraySlice<UInt8>) -> Bool {
    title.lazy.filter(\.isOfWord).elementsEqual(spelling)
  }

  /// Whether a title has every word, or one that is near to it.
  func isNear(to title: ArraySlice<UInt8>) -> Bool {
    words.allSatisfy { ($0.fit(in: title) ?? $0.nearFit(in: title)) != nil }
  }

  var everyWord: Mask { words.isEmpty ? 0 : .max >> (Mask.bitWidth - words.count) }
}

extension UInt8 {
  /// Whether it is a letter, a digit, or a part of a character beyond ASCII, in folded text.
  var isOfWord: Bool { self >= 0x80 || self &- 97 < 26 || self &- 48 < 10 }
}
