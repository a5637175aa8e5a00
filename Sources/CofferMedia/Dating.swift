import CofferSystem

/// When a picture or a film was taken, and what says so.
package struct Dating: Equatable, Sendable {
  /// The most trusted comes first. The numbers are stored.
  package enum Source: UInt8, Comparable, Sendable {
    case correction
    /// EXIF's `DateTimeOriginal` or `DateTimeDigitized`, or a film's date with its zone.
    case camera
    case xmp
    case sidecar
    /// A film's header, which has the time at which the file was last written.
    case container
    case gps
    case name
    /// EXIF's `DateTime`, or XMP's `ModifyDate`, which editors change.
    case lastEdit

    package static func < (a: Self, b: Self) -> Bool { a.rawValue < b.rawValue }
  }

  package let time: CaptureTime
  package let source: Source

  package init(_ time: CaptureTime, from source: Source) {
    (self.time, self.source) = (time, source)
  }

  /// The most trusted of several, and the first of those that are trusted alike.
  ///
  /// Google Photos and its like copy a file's own date into its sidecar, give or take a time zone. So a
  /// sidecar that is further off than that holds what the person corrected there, and comes next to a
  /// correction made here.
  package static func best(of candidates: [Dating?]) -> Dating? {
    let all = candidates.compactMap(\.self)
    guard let best = all.min(by: { $0.source < $1.source }) else { return nil }
    guard best.source != .correction, let sidecar = all.first(where: { $0.source == .sidecar }),
      abs(sidecar.time.reading - best.time.reading) > 26 * 3600
    else { return best }
    return sidecar
  }
}

extension Dating: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(try reader.value(), from: try reader.choice())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(time)
    writer.byte(source.rawValue)
  }
}
