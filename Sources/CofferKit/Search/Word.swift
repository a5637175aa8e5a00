import CofferSystem

/// One word of a ``Query``, and how well it fits a text. All text here is folded.
struct Word: Sendable {
  /// The better fits come later.
  enum Fit: Comparable {
    /// With a typo: as the start of a word, or as a whole one.
    case nearStart, nearWord
    case inside, wordStart, word
    /// It is how the text begins.
    case start
  }

  /// How far a near fit may be taken for a typo, and not for the name of something else.
  enum Likeness: Comparable {
    /// Short words have many neighbours: `slack` and `stack`.
    case slight
    /// A long word with a letter changed, which is now and then another: `notion` and `motion`.
    case likely
    /// Letters are swapped, or a long word has one too many or too few.
    case plain
  }

  let bytes: [UInt8]
  private let letters: [Unicode.Scalar]
  /// How many slips are forgiven: letters added, left out, changed or swapped.
  private let slips: Int
  /// Its parts that are too short to have a typo: the `b` of `node-b`.
  private let fixed: [[UInt8]]

  init(_ bytes: [UInt8]) {
    (self.bytes, letters) = (bytes, Array(bytes.text.unicodeScalars))
    let parts = bytes.split { !$0.isOfWord }.map {
      (bytes: Array($0), count: $0.text.unicodeScalars.count)
    }
    let longest = parts.map(\.count).max() ?? 0
    slips = letters.count > 64 ? 0 : longest >= 8 ? 2 : longest >= 4 ? 1 : 0
    fixed = parts.filter { $0.count < 4 }.map(\.bytes)
  }

  /// Parts of the word, one of which is in every text that it is near to. The letter that is left
  /// out between them keeps one swap from spoiling two.
  var clues: [[UInt8]] {
    let count = slips + 1
    return (0..<count).map { index in
      let (start, next) = (
        index * (letters.count + 1) / count, (index + 1) * (letters.count + 1) / count
      )
      return slips == 0
        ? bytes : Array(String(String.UnicodeScalarView(letters[start..<next - 1])).utf8)
    }
  }

  /// The best way in which it occurs in `text`, letter for letter.
  func fit(in text: ArraySlice<UInt8>) -> Fit? {
    var (best, rest) = (Fit?.none, text)
    while let start = rest.position(of: bytes) {
      if start == text.startIndex { return .start }
      let end = start + bytes.count
      let endsWord = end == text.endIndex || !text[end].isOfWord
      let fit: Fit = text[start - 1].isOfWord ? .inside : endsWord ? .word : .wordStart
      (best, rest) = (max(best ?? fit, fit), text[(start + 1)...])
    }
    return best
  }

  /// The best way in which it occurs at the start of a word of `text`, but for a typo.
  func nearFit(in text: ArraySlice<UInt8>) -> Fit? {
    guard slips > 0 else { return nil }
    if !fixed.isEmpty {
      let parts = text.split { !$0.isOfWord }
      guard fixed.allSatisfy({ parts.contains($0[...]) }) else { return nil }
    }
    var (best, others) = (Fit?.none, [Unicode.Scalar]())
    others.reserveCapacity(text.count)
    if text.allSatisfy({ $0 < 0x80 }) {
      for byte in text { others.append(Unicode.Scalar(byte)) }
    } else {
      others += text.text.unicodeScalars
    }
    var rows: [Int] = []
    for start in others.indices
    where others[start].isOfWord && (start == 0 || !others[start - 1].isOfWord) {
      guard let fit = nearFit(atStartOf: others[start...], &rows) else { continue }
      best = max(best ?? fit, fit)
    }
    return best
  }

  /// How like it is to a title, or to the word of that which it fits best.
  func likeness(to title: ArraySlice<UInt8>) -> Likeness {
    guard fit(in: title) == nil else { return .plain }
    let parts = title.split { !$0.isOfWord } + title.split(separator: 32) + [title]
    return parts.filter { nearFit(in: $0) == .nearWord }.map { part -> Likeness in
      let others = Array(part.text.unicodeScalars)
      if others.sorted() == letters.sorted() { return .plain }
      guard max(others.count, letters.count) >= 6, abs(others.count - letters.count) <= slips else {
        return .slight
      }
      return others.count == letters.count ? .likely : .plain
    }.max() ?? .slight
  }

  /// Works out the edit distance to each start of `text`. No slip may touch a digit, since `server1`
  /// is no typo for `server2`.
  ///
  /// - Parameter rows: Room for the last three rows of the table.
  private func nearFit(atStartOf text: ArraySlice<Unicode.Scalar>, _ rows: inout [Int]) -> Fit? {
    let (width, tooMany) = (letters.count + 1, slips + 1)
    func cost(_ letter: Unicode.Scalar) -> Int { letter.value &- 48 < 10 ? tooMany : 1 }
    if rows.isEmpty { rows = [Int](repeating: 0, count: 3 * width) }
    var (row, above, twoAbove, fit) = (width, 0, 2 * width, Fit?.none)
    rows[above] = 0
    for i in letters.indices { rows[above + i + 1] = rows[above + i] + cost(letters[i]) }
    for j in text.indices {
      let other = text[j]
      rows[row] = rows[above] + cost(other)
      var least = rows[row]
      for i in letters.indices {
        let own = letters[i]
        let change = own == other ? 0 : max(cost(own), cost(other))
        var distance = min(
          rows[above + i] + change, rows[above + i + 1] + cost(other), rows[row + i] + cost(own))
        if i > 0, j > text.startIndex, own == text[j - 1], letters[i - 1] == other {
          distance = min(distance, rows[twoAbove + i - 1] + change)
        }
        (rows[row + i + 1], least) = (distance, min(least, distance))
      }
      if least > slips { break }
      if rows[row + letters.count] <= slips {
        if j + 1 == text.endIndex || !text[j + 1].isOfWord { return .nearWord }
        // Four letters with a slip are the start of too many words.
        if letters.count > 4 { fit = .nearStart }
      }
      (row, above, twoAbove) = (twoAbove, row, above)
    }
    return fit
  }
}

extension Unicode.Scalar {
  fileprivate var isOfWord: Bool { !isASCII || UInt8(value).isOfWord }
}
