import CofferCrypto
import CofferSystem

/// BIP39: 16 to 32 bytes as 12 to 24 English words, the last of which includes a checksum.
package enum Mnemonic {
  /// The words for `entropy`, whose size is 16, 20, 24, 28 or 32 bytes.
  package static func words(for entropy: SecretBytes) -> [String] {
    precondition((16...32).contains(entropy.count) && entropy.count.isMultiple(of: 4))
    return entropy.withCopy { bytes in
      let checksum = sha256(bytes)[0]
      func bit(_ index: Int) -> Int {
        Int((index / 8 < bytes.count ? bytes[index / 8] : checksum) >> (7 - index % 8) & 1)
      }
      return (0..<bytes.count * 3 / 4).map { word in
        englishWords[(0..<11).reduce(0) { $0 << 1 | bit(11 * word + $1) }]
      }
    }
  }

  /// The bytes that a phrase stands for.
  ///
  /// It is read as people copy it from paper: in any case, and with any numbering, punctuation and
  /// line breaks. Numbered words are taken in the order of their numbers, so columns do no harm.
  ///
  /// - Parameter counts: How many words it may have.
  package static func entropy(of phrase: SecretBytes, counts: [Int] = [12, 15, 18, 21, 24]) throws
    -> SecretBytes
  {
    let typed = phrase.withCopy(split)
    guard counts.contains(typed.count) else {
      throw MnemonicError.wrongCount(found: typed.count, allowed: counts)
    }
    var bytes = [UInt8](repeating: 0, count: typed.count * 4 / 3 + 1)
    defer { bytes.wipe() }
    for (position, word) in typed.enumerated() {
      guard let number = englishWords.firstIndex(of: word) else {
        throw MnemonicError.unknownWord(position: position + 1, suggestions: guesses(for: word))
      }
      for bit in 0..<11 where number >> (10 - bit) & 1 == 1 {
        bytes[(11 * position + bit) / 8] |= 0x80 >> UInt8((11 * position + bit) % 8)
      }
    }
    let entropy = SecretBytes(copying: bytes.dropLast())
    guard words(for: entropy) == typed else { throw MnemonicError.wrongChecksum }
    return entropy
  }

  private static func split(_ text: [UInt8]) -> [String] {
    var words: [(number: Int?, text: String)] = []
    var (number, word) = ("", "")
    for scalar in String(decoding: text.folded + [32], as: UTF8.self).unicodeScalars {
      let isDigit = ("0"..."9").contains(scalar)
      if scalar.properties.isAlphabetic || (isDigit && !word.isEmpty) {
        word.unicodeScalars.append(scalar)
      } else if !word.isEmpty {
        words.append((Int(number), word))
        (number, word) = ("", "")
      } else if isDigit {
        number.unicodeScalars.append(scalar)
      }
    }
    if words.compactMap(\.number).sorted() == words.indices.map({ $0 + 1 }) {
      words.sort { $0.number ?? 0 < $1.number ?? 0 }
    }
    return words.map(\.text)
  }

  private static func guesses(for word: String) -> [String] {
    let close = suggestions(for: word, among: englishWords)
    let sameStart = word.count >= 4 ? englishWords.filter { $0.hasPrefix(word.prefix(4)) } : []
    return Array((sameStart + close.filter { !sameStart.contains($0) }).prefix(4))
  }
}

/// Why a phrase is not valid. It names a word by its position and never repeats what was typed.
package enum MnemonicError: Error, Equatable, CustomStringConvertible {
  case wrongCount(found: Int, allowed: [Int])
  case unknownWord(position: Int, suggestions: [String])
  case wrongChecksum

  package var description: String {
    switch self {
    case .wrongCount(let found, let allowed):
      "There should be \(allowed.map(String.init).alternatives) words, but there "
        + "\(found == 1 ? "is" : "are") \(found). Check that each is there once."
    case .unknownWord(let position, let suggestions):
      "Word \(position) is mistyped: it is not in the word list. "
        + (suggestions.isEmpty
          ? "Check its spelling." : "Did you mean \(suggestions.map { "'\($0)'" }.alternatives)?")
    case .wrongChecksum:
      "The words are all in the word list, but one is wrong or out of place. "
        + "Check each word and their order."
    }
  }
}
