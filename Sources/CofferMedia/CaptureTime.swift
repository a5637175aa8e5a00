import CofferSystem

/// When a picture or a film was taken, as the camera's clock showed it.
package struct CaptureTime: Equatable, Sendable, CustomStringConvertible {
  package enum Zone: Equatable, Sendable {
    /// Most cameras do not say.
    case unknown
    /// The time is in UTC, and where it was taken is not known.
    case universal
    case minutesEast(Int)
  }

  /// The clock's reading, in seconds since it read the start of 1970.
  package let reading: Int64
  package let zone: Zone

  /// The years 0 to 9999.
  private static let calendar: Range<Int64> = -62_167_219_200..<253_402_300_800

  /// A reading that is off the calendar becomes the nearest on it.
  package init(reading: Int64, zone: Zone) {
    self.reading = min(max(reading, Self.calendar.lowerBound), Self.calendar.upperBound - 1)
    self.zone = zone
  }

  /// Reads `2021:04:11 15:47:53` as EXIF has it or `2021-04-11T15:47:53.000` as films do, with an
  /// optional `Z`, `-05:00` or `-0500`. Nil for anything else, and for a clock that was never set.
  package init?(parsing text: [UInt8]) {
    guard text.count >= 19 else { return nil }
    var plain = Array(text[..<19])
    for place in [4, 7] where plain[place] == UInt8(ascii: ":") { plain[place] = UInt8(ascii: "-") }
    // Zero counts from 1970 in Unix, and from 1904 in QuickTime.
    guard let seconds = Instant(parsing: plain + "Z".utf8)?.seconds,
      seconds != 0, seconds != -2_082_844_800
    else { return nil }
    reading = seconds
    let rest = text[19...].drop { $0 == UInt8(ascii: ".") || (48...57).contains($0) }
    let digits = rest.dropFirst().filter { $0 != UInt8(ascii: ":") }.map { Int($0) - 48 }
    if rest.first == UInt8(ascii: "Z") {
      zone = .universal
    } else if let sign = [UInt8(ascii: "+"): 1, UInt8(ascii: "-"): -1][rest.first ?? 0],
      digits.count == 4, digits.allSatisfy((0...9).contains),
      case let minutes = digits[0] * 600 + digits[1] * 60 + digits[2] * 10 + digits[3],
      minutes < 1440
    {
      zone = .minutesEast(sign * minutes)
    } else {
      zone = .unknown
    }
  }

  /// Reads what a person types: a day, which is taken at noon, perhaps with a time and then a zone.
  package init?(typed text: [UInt8]) {
    var whole = text
    if whole.count == 10 { whole += "T12:00".utf8 }
    if whole.count >= 16, whole.dropFirst(16).first != UInt8(ascii: ":") {
      whole.insert(contentsOf: ":00".utf8, at: 16)
    }
    // A person may mean the very second that an unset clock reads.
    guard let local = Instant(parsing: Array(whole.prefix(19)) + "Z".utf8), whole.count >= 19,
      let zone = Self(parsing: Array("2000-01-01T00:00:00".utf8) + whole[19...])?.zone,
      zone != .unknown || whole.count == 19
    else { return nil }
    self.init(reading: local.seconds, zone: zone)
  }

  /// What a clock on the wall read: where it was taken if that is known, or else here.
  package var wallClock: Int64 {
    zone == .universal ? Instant(seconds: reading).wallClock : reading
  }

  /// The same moment as a clock in this computer's time zone read it. For one that is in UTC.
  package var local: CaptureTime {
    CaptureTime(reading: wallClock, zone: .minutesEast(Int(wallClock - reading) / 60))
  }

  /// Nil if that is off the calendar.
  package func adding(seconds: Int) -> CaptureTime? {
    let moved = Instant(seconds: reading).adding(seconds: Int64(seconds)).seconds
    return Self.calendar.contains(moved) ? CaptureTime(reading: moved, zone: zone) : nil
  }

  static func pair(_ number: Int) -> String { (number < 10 ? "0" : "") + String(number) }

  /// As ISO 8601 has it: `2021-04-11T15:47:53`, then `Z` or `-05:00` if the zone is known.
  package var description: String {
    let time = String(Instant(seconds: reading).rfc3339.dropLast())
    let pair = Self.pair
    switch zone {
    case .unknown: return time
    case .universal: return time + "Z"
    case .minutesEast(let minutes):
      return
        "\(time)\(minutes < 0 ? "-" : "+")\(pair(abs(minutes) / 60)):\(pair(abs(minutes) % 60))"
    }
  }
}

extension CaptureTime: Packed {
  package init(from reader: inout ByteReader) throws {
    reading = Int64(bitPattern: try reader.word())
    switch try reader.number() {
    case 0: zone = .unknown
    case 1: zone = .universal
    case let code where code < 2882: zone = .minutesEast(code - 1442)
    default: throw Malformed()
    }
    guard Self.calendar.contains(reading) else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.word(UInt64(bitPattern: reading))
    switch zone {
    case .unknown: writer.number(0)
    case .universal: writer.number(1)
    case .minutesEast(let minutes): writer.number(minutes + 1442)
    }
  }
}
