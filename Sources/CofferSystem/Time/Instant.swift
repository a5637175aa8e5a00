import Glibc

/// A moment on the calendar, to the nanosecond.
@usableFromInline
package struct Instant: Hashable, Comparable, Sendable {
  /// Seconds since the start of 1970, UTC.
  @usableFromInline package let seconds: Int64
  @usableFromInline package let nanoseconds: UInt32

  @usableFromInline
  package init(seconds: Int64, nanoseconds: UInt32 = 0) {
    self.seconds = seconds
    self.nanoseconds = min(nanoseconds, 999_999_999)
  }

  init(_ time: timespec) {
    self.init(seconds: Int64(time.tv_sec), nanoseconds: UInt32(clamping: time.tv_nsec))
  }

  @usableFromInline
  package static func < (a: Self, b: Self) -> Bool {
    (a.seconds, a.nanoseconds) < (b.seconds, b.nanoseconds)
  }

  /// The moment `count` seconds later, or the last one that there is.
  package func adding(seconds count: Int64) -> Instant {
    let (sum, overflow) = seconds.addingReportingOverflow(count)
    return Instant(seconds: overflow ? (count < 0 ? .min : .max) : sum, nanoseconds: nanoseconds)
  }

  /// Reads `2026-01-31`, which is that day's start, with an optional `10:30` or `10:30:15` after a
  /// space or a `T`. It is local time unless it ends in `Z`.
  package init?(parsing text: [UInt8]) {
    let isUTC = text.last == UInt8(ascii: "Z")
    let body = text.dropLast(isUTC ? 1 : 0).map { $0 == UInt8(ascii: "T") ? 32 : $0 }
    let shape = Array("0000-00-00 00:00:00".utf8)
    guard [10, 16, 19].contains(body.count),
      zip(body, shape).allSatisfy({ $1 == 48 ? (48...57).contains($0) : $0 == $1 })
    else { return nil }
    let numbers = (body + shape[body.count...]).split { !(48...57).contains($0) }.map {
      $0.reduce(0) { $0 * 10 + Int32($1 - 48) }
    }
    var parts = tm()
    (parts.tm_year, parts.tm_mon, parts.tm_mday) = (numbers[0] - 1900, numbers[1] - 1, numbers[2])
    (parts.tm_hour, parts.tm_min, parts.tm_sec, parts.tm_isdst) = (
      numbers[3], numbers[4], numbers[5], -1
    )
    let seconds = isUTC ? timegm(&parts) : mktime(&parts)
    // Those functions make the 31st of April the 1st of May.
    guard [parts.tm_mon + 1, parts.tm_mday, parts.tm_min] == [numbers[1], numbers[2], numbers[4]]
    else { return nil }
    self.init(seconds: Int64(seconds))
  }

  /// As RFC 3339 has it, in UTC: `2026-01-31T09:30:00Z`.
  package var rfc3339: String { formatted("%04Y-%m-%dT%H:%M:%SZ", by: gmtime_r) }

  /// To the minute, in the local time zone: `2026-01-31 10:30`.
  package var local: String { formatted("%04Y-%m-%d %H:%M", by: localtime_r) }

  /// What a clock in the local time zone reads, in seconds since it read the start of 1970.
  package var wallClock: Int64 { Int64(calendarTime + parts(by: localtime_r).tm_gmtoff) }

  /// The month that it is in, in UTC. January's number is 1.
  package var month: (year: Int, number: Int, start: Instant) {
    var first = parts(by: gmtime_r)
    (first.tm_mday, first.tm_hour, first.tm_min, first.tm_sec) = (1, 0, 0, 0)
    return (
      Int(first.tm_year) + 1900, Int(first.tm_mon) + 1, Instant(seconds: Int64(timegm(&first)))
    )
  }

  private typealias Split = (UnsafePointer<time_t>, UnsafeMutablePointer<tm>) ->
    UnsafeMutablePointer<tm>?

  /// The years 1 to 9999 are all that the formats can say.
  private var calendarTime: time_t { time_t(min(max(seconds, -62_135_596_800), 253_402_300_799)) }

  private func parts(by split: Split) -> tm {
    var (time, parts) = (calendarTime, tm())
    _ = split(&time, &parts)
    return parts
  }

  private func formatted(_ format: String, by split: Split) -> String {
    var parts = parts(by: split)
    return String(unsafeUninitializedCapacity: 32) { buffer in
      buffer.withMemoryRebound(to: CChar.self) { text in
        text.baseAddress.map { strftime($0, text.count, format, &parts) } ?? 0
      }
    }
  }
}

extension timespec {
  init(_ time: Instant) { self.init(tv_sec: Int(time.seconds), tv_nsec: Int(time.nanoseconds)) }
}
