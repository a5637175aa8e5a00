import CofferSystem

/// A moment on the calendar.
public struct Timestamp: Hashable, Comparable, Sendable, CustomStringConvertible {
  package let instant: Instant

  package init(_ instant: Instant) { self.instant = instant }

  /// Whole seconds since the start of 1970, UTC.
  public var unixTime: Int64 { instant.seconds }

  /// As RFC 3339 has it, in UTC.
  public var description: String { instant.rfc3339 }

  public static func < (a: Self, b: Self) -> Bool { a.instant < b.instant }
}
