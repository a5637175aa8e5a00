import CofferSystem

/// Many texts in one array.
struct Texts: Sendable {
  var bytes: [UInt8] = []
  var ends: [Int] = []

  subscript(index: Int) -> ArraySlice<UInt8> {
    bytes[(index == 0 ? 0 : ends[index - 1])..<ends[index]]
  }

  /// Each text ends in a zero, which no word has, so no word is found across two.
  func forEach(having word: [UInt8], _ visit: (_ index: Int) -> Void) {
    var (index, rest) = (0, bytes[...])
    while let position = rest.position(of: word) {
      while ends[index] <= position { index += 1 }
      visit(index)
      rest = bytes[ends[index]...]
    }
  }

  /// The same where it begins a word. Beyond ASCII any place counts, since some scripts have no spaces.
  func forEach(withWordStarting word: [UInt8], _ visit: (_ index: Int) -> Void) {
    var (index, rest) = (0, bytes[...])
    while let position = rest.position(of: word) {
      if position > 0, bytes[position - 1] < 0x80, bytes[position - 1].isOfWord {
        rest = bytes[(position + 1)...]
        continue
      }
      while ends[index] <= position { index += 1 }
      visit(index)
      rest = bytes[ends[index]...]
    }
  }
}

extension [UInt8] {
  /// Adds a text without its case and accents, and a zero.
  mutating func append(folding text: ArraySlice<UInt8>) {
    if text.allSatisfy({ $0 < 0x80 }) {
      let start = count
      append(contentsOf: text)
      for index in start..<count where self[index] &- 65 < 26 { self[index] |= 32 }
    } else {
      append(contentsOf: text.folded)
    }
    append(0)
  }
}
