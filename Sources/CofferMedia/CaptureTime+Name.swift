import CofferSystem

extension CaptureTime {
  /// The shapes that phones, messengers and screenshot programs give to names. Letters stand for the
  /// digits of the year, month, day, hour, minute and second. `.` is any one mark, and `_` is a few marks,
  /// or a short word between them, as in `2024-03-01 at 10.15.02`.
  private static let shapes = [
    "YYYY.MM.DD_hh.mm.ss", "YYYY.MM.DD_h.mm.ss", "YYYY.MM.DD_hhmmss", "YYYYMMDD_hhmmss",
    "YYYYMMDDhhmmss", "DD.MM.YYYY_hh.mm.ss", "YYYY.MM.DD", "YYYYMMDD",
  ].map { Array($0.utf8) }

  /// The date in a file's name. A day alone is taken at noon, so that no time zone moves it.
  ///
  /// - Parameter latest: A date after this is some other number.
  package init?(inName name: ArraySlice<UInt8>, notAfter latest: Instant) {
    let starts = name.indices.filter { index in
      name[index].isDigit && (index == name.startIndex || !name[index - 1].isDigit)
    }
    // A random name, such as a hash or a UUID, has runs of digits too.
    let stem = name.prefix { $0 != UInt8(ascii: ".") }
    let isRandom =
      stem.count >= 24 && stem.allSatisfy { $0.isDigit || "abcdefABCDEF-".utf8.contains($0) }
      && !stem.allSatisfy { $0.isDigit || $0 == UInt8(ascii: "-") }
    for shape in isRandom ? [] : Self.shapes {
      for start in starts {
        guard let reading = Self.reading(of: name[start...], shaped: shape),
          (Self.earliestInName...latest.seconds + 86_400).contains(reading)
        else { continue }
        // Google's camera names its files in UTC.
        self.init(reading: reading, zone: name.starts(with: "PXL_".utf8) ? .universal : .unknown)
        return
      }
    }
    return nil
  }

  /// The start of 1900, as people also name scans by their day.
  private static let earliestInName: Int64 = -2_208_988_800

  private static func reading(of text: ArraySlice<UInt8>, shaped shape: [UInt8]) -> Int64? {
    var (rest, numbers) = (text, [UInt8: Int]())
    for part in shape {
      if part == UInt8(ascii: "_") {
        let gap = rest.prefix { !$0.isDigit }
        guard (1...8).contains(gap.count) else { return nil }
        rest = rest[gap.endIndex...]
      } else if part == UInt8(ascii: ".") {
        guard let mark = rest.popFirst(), "-_.: ".utf8.contains(mark) else { return nil }
      } else {
        guard let digit = rest.popFirst(), digit.isDigit else { return nil }
        numbers[part] = numbers[part, default: 0] * 10 + Int(digit - 48)
      }
    }
    let (hasTime, more) = (numbers[UInt8(ascii: "h")] != nil, rest.prefix(while: \.isDigit).count)
    // Only thousandths of a second may follow.
    guard more == 0 || hasTime && more == 3 else { return nil }
    // Facebook's names are rows of long numbers.
    guard hasTime || rest.dropFirst().prefix(while: \.isDigit).count < 10 else { return nil }
    func number(_ letter: Unicode.Scalar) -> Int { numbers[UInt8(ascii: letter)] ?? 0 }
    let hour = hasTime ? hour(number("h"), before: rest) : 12
    guard hour < 24, number("m") < 60, number("s") < 60 else { return nil }
    let day = "\(number("Y"))-\(pair(number("M")))-\(pair(number("D")))Z"
    return Instant(parsing: Array(day.utf8)).map {
      $0.seconds + Int64(hour * 3600 + number("m") * 60 + number("s"))
    }
  }

  /// From 0 to 23, where `AM` or `PM` follows the time. macOS puts a narrow space before those.
  private static func hour(_ stated: Int, before rest: ArraySlice<UInt8>) -> Int {
    let word = rest.drop { $0 == 32 || $0 >= 0x80 }.prefix { (65...90).contains($0 & ~32) }
    switch word.text.lowercased() {
    case "am" where stated <= 12: return stated % 12
    case "pm" where stated <= 12: return stated % 12 + 12
    default: return stated
    }
  }
}

extension UInt8 {
  fileprivate var isDigit: Bool { (48...57).contains(self) }
}
