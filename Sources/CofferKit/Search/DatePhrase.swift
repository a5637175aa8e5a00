import CofferSystem

/// Words of a ``Query`` that name days: `2019`, `may`, `4 may 2019`, `may 4th, 2019` or `2019-05-04`.
///
/// They fit together or not at all, so that the 4 in a file's name does not stand in for the day.
struct DatePhrase: Sendable {
  /// A day of the calendar. In a phrase, a part that is zero stands for any.
  struct Day: Sendable {
    var year: Int16 = 0
    var month: Int8 = 0
    var number: Int8 = 0
  }

  private static let months = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
  ]

  private(set) var words: Query.Mask
  private var wanted: Day

  /// - Parameter words: Folded, in the order in which they were given.
  static func all(among words: [[UInt8]]) -> [DatePhrase] {
    let texts = words.map { ($0.last == UInt8(ascii: ",") ? $0.dropLast() : $0[...]).text }
    var phrases: [DatePhrase] = []
    var taken: Query.Mask = 0
    func take<Part>(at places: [Int], _ read: (String) -> Part?, into phrase: inout DatePhrase)
      -> Part?
    {
      for place in places where texts.indices.contains(place) && taken & 1 << place == 0 {
        guard let part = read(texts[place]) else { continue }
        phrase.words |= 1 << place
        taken |= 1 << place
        return part
      }
      return nil
    }
    for index in texts.indices {
      var phrase = DatePhrase(words: 0, wanted: Day())
      guard let month = take(at: [index], Self.month, into: &phrase) else { continue }
      let number = take(at: [index - 1, index + 1], Self.dayNumber, into: &phrase)
      let after = phrase.words & 1 << (index + 1) == 0 ? index + 1 : index + 2
      let year = take(at: [after, index - 1], Self.year, into: &phrase)
      phrase.wanted = Day(year: year ?? 0, month: month, number: number ?? 0)
      phrases.append(phrase)
    }
    for index in texts.indices where taken & 1 << index == 0 {
      guard let day = Day(iso: texts[index]) else { continue }
      phrases.append(DatePhrase(words: 1 << index, wanted: day))
    }
    return phrases
  }

  func includes(_ day: Day) -> Bool {
    day.month != 0 && (wanted.year == 0 || wanted.year == day.year)
      && (wanted.month == 0 || wanted.month == day.month)
      && (wanted.number == 0 || wanted.number == day.number)
  }

  private static func month(_ text: String) -> Int8? {
    // If any start of one counted, Marc would be a month.
    let isShort = text.count == 3 || text == "sept"
    return months.firstIndex { isShort ? $0.hasPrefix(text) : $0 == text }.map { Int8($0 + 1) }
  }

  private static func dayNumber(_ text: String) -> Int8? {
    let digits = text.prefix(while: \.isNumber)
    guard ["", ".", "st", "nd", "rd", "th"].contains(text.dropFirst(digits.count)) else {
      return nil
    }
    return Int8(digits).flatMap { (1...31).contains($0) ? $0 : nil }
  }

  fileprivate static func year(_ text: String) -> Int16? {
    text.count == 4 ? Int16(text).flatMap { $0 >= 1000 ? $0 : nil } : nil
  }
}

extension DatePhrase.Day {
  /// Reads `2019`, `2019-05` or `2019-05-04`.
  fileprivate init?(iso text: String) {
    let parts = text.split(separator: "-")
    let rest = parts.dropFirst().compactMap { Int8($0) }.filter { $0 > 0 }
    guard (1...3).contains(parts.count), rest.count == parts.count - 1,
      let year = DatePhrase.year(String(parts[0]))
    else { return nil }
    self.init(year: year, month: rest.first ?? 0, number: rest.dropFirst().first ?? 0)
  }

  /// - Parameter wallClock: Seconds since a clock on the wall read the start of 1970.
  init(wallClock: Int64) {
    self = Self(iso: String(Instant(seconds: wallClock).rfc3339.prefix { $0 != "T" })) ?? Self()
  }
}
