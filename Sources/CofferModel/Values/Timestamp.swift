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

extension Timestamp: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws { self.init(try reader.time()) }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.time(instant) }
}

extension Timestamp: Codable {
  public init(from decoder: any Decoder) throws {
    self.init(Instant(seconds: try Int64(from: decoder)))
  }

  /// As ``unixTime``.
  public func encode(to encoder: any Encoder) throws { try unixTime.encode(to: encoder) }
}
