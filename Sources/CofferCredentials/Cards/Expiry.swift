import CofferSystem

/// The last day, or the last month, on which a card or a document is good.
package struct Expiry: Equatable, Codable, Sendable, CustomStringConvertible {
  package let year: Int
  package let month: Int
  /// Nil if it is good to the end of the month.
  package let day: Int?
  /// Whether its day and month could be the other way round. It is then the earlier of the two.
  package private(set) var isAmbiguous = false
  /// Its last day, counted from the start of 1970.
  private let lastDay: Int

  /// Nil if there is no such date. A year of two digits is in this century.
  package init?(year: Int, month: Int, day: Int? = nil) {
    let year = (0..<100).contains(year) ? 2000 + year : year
    let start = (day.map { [$0] } ?? [31, 30, 29, 28]).lazy.compactMap {
      Instant(parsing: Array("\(year)-\(Self.padded(month))-\(Self.padded($0))Z".utf8))
    }
    guard year >= 1900, let start = start.first else { return nil }
    (self.year, self.month, self.day) = (year, month, day)
    lastDay = Int(start.seconds / 86_400)
  }

  /// Reads a month, as in `04/31`, `0431`, `2031-04`, `203104` and `April 2031`, or a day, as in
  /// `2031-04-30`, `30.04.2031`, `4/30/31` and `30 Apr 2031`.
  package init?(parsing text: String) {
    guard text.utf8.count <= 64, let found = Self.read(text.trimmed) else { return nil }
    self = found
  }

  /// Zero on its last day, by the clock on the wall, and less once it has expired.
  package func daysLeft(at now: Instant) -> Int { lastDay - Int(now.wallClock / 86_400) }

  /// `2031-04-30` or `2031-04`.
  package var description: String {
    "\(year)-\(Self.padded(month))" + (day.map { "-\(Self.padded($0))" } ?? "")
  }

  private static func padded(_ number: Int) -> String { number < 10 ? "0\(number)" : "\(number)" }
}

extension Expiry {
  private static let monthNames = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
  ]

  /// From 1, for a month's English name or at least three letters of it.
  package static func month(named name: Substring) -> Int? {
    let name = name.lowercased()
    return monthNames.firstIndex { name.count >= 3 && $0.hasPrefix(name) }.map { $0 + 1 }
  }

  private static func read(_ text: String) -> Expiry? {
    // A time of day may follow a date that begins with its year.
    let hasTime = text.contains(":") && ["T", " "].contains(text.dropFirst(10).first)
    let words = (hasTime ? text.prefix(10) : text[...]).split {
      $0.isWhitespace || "/-.,".contains($0)
    }
    let numbers = words.filter { $0.allSatisfy { $0.isASCII && $0.isNumber } }
    switch (numbers.count, words.filter { !numbers.contains($0) }) {
    case (1, []): return read(digits: numbers[0])
    case (2, []): return month(numbers[0], numbers[1]) ?? month(numbers[1], numbers[0])
    case (3, []): return day(numbers[0], numbers[1], numbers[2], isDayFirst: text.contains("."))
    case (1...2, let names) where names.count == 1: return read(numbers, monthName: names[0])
    default: return nil
    }
  }

  private static func read(digits: Substring) -> Expiry? {
    switch digits.count {
    case 4: month(digits.prefix(2), digits.suffix(2))
    case 6: month(digits.suffix(2), digits.prefix(4)) ?? month(digits.prefix(2), digits.suffix(4))
    case 8: date(digits.prefix(4), digits.dropFirst(4).prefix(2), digits.suffix(2))
    default: nil
    }
  }

  private static func read(_ numbers: [Substring], monthName: Substring) -> Expiry? {
    guard let number = month(named: monthName).map({ Substring("\($0)") }) else { return nil }
    if numbers.count == 1 { return month(number, numbers[0]) }
    return date(numbers[1], number, numbers[0]) ?? date(numbers[0], number, numbers[1])
  }

  private static func month(_ month: Substring, _ year: Substring) -> Expiry? {
    date(year, month, nil)
  }

  /// Where people write dots the day comes first. With other marks either may.
  private static func day(_ a: Substring, _ b: Substring, _ c: Substring, isDayFirst: Bool)
    -> Expiry?
  {
    if a.count == 4 { return date(a, b, c) }
    let (dayFirst, monthFirst) = (date(c, b, a), date(c, a, b))
    guard let dayFirst, let monthFirst, dayFirst != monthFirst, !isDayFirst else {
      return dayFirst ?? monthFirst
    }
    var earlier = dayFirst.lastDay < monthFirst.lastDay ? dayFirst : monthFirst
    earlier.isAmbiguous = true
    return earlier
  }

  private static func date(_ year: Substring, _ month: Substring, _ day: Substring?) -> Expiry? {
    guard year.count == 2 || (year.count == 4 && year.first != "0"), month.count <= 2,
      (day?.count ?? 0) <= 2, let year = Int(year), let month = Int(month)
    else { return nil }
    return Expiry(year: year, month: month, day: day.flatMap { Int($0) })
  }
}
