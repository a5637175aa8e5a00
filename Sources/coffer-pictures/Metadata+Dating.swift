import CofferMedia

extension Metadata {
  /// The most trusted of its dates.
  var dating: Dating? {
    let sources: [(Dating.Source, () -> CaptureTime?)] = [
      (.camera, { self.exifTime("Photo.DateTimeOriginal", zone: "OffsetTimeOriginal") }),
      (.camera, { self.exifTime("Image.DateTimeOriginal", zone: "OffsetTimeOriginal") }),
      (.camera, { self.exifTime("Photo.DateTimeDigitized", zone: "OffsetTimeDigitized") }),
      (.xmp, { self.xmpTime("exif.DateTimeOriginal", "photoshop.DateCreated") }),
      (.xmp, { self.iptcTime(day: "DateCreated", time: "TimeCreated") }),
      (.xmp, { self.xmpTime("xmp.CreateDate", "exif.DateTimeDigitized") }),
      (.xmp, { self.iptcTime(day: "DigitizationDate", time: "DigitizationTime") }),
      (.gps, { self.gpsTime ?? self.xmpTime("exif.GPSTimeStamp", "exif.GPSDateTime") }),
      (.lastEdit, { self.exifTime("Image.DateTime", zone: "OffsetTime") }),
      (.lastEdit, { self.xmpTime("xmp.ModifyDate", "tiff.DateTime") }),
    ]
    var dayAlone: Dating?
    for (source, read) in sources {
      guard let time = read() else { continue }
      let isMidnight = time.reading % 86400 == 0
      if let day = dayAlone {
        // Another tag may know the hour of that day.
        if (1..<86400).contains(time.reading - day.time.reading) {
          return Dating(time, from: day.source)
        }
      } else if isMidnight && source == .xmp {
        dayAlone = Dating(time, from: source)
      } else {
        return Dating(time, from: source)
      }
    }
    return dayAlone
  }

  private func exifTime(_ tag: String, zone: String) -> CaptureTime? {
    self["Exif.\(tag)"].flatMap { CaptureTime(inTag: $0, zone: self["Exif.Photo.\(zone)"]) }
  }

  private func xmpTime(_ tags: String...) -> CaptureTime? {
    tags.compactMap { self["Xmp.\($0)"] }.compactMap { CaptureTime(inTag: $0) }.first
  }

  private func iptcTime(day: String, time: String) -> CaptureTime? {
    guard let day = self["Iptc.Application2.\(day)"] else { return nil }
    let time = self["Iptc.Application2.\(time)"] ?? ""
    // Exiv2 gives this zone to a time that has none.
    return CaptureTime(inTag: "\(day) \(time.dropLast(time.hasSuffix("+00:00") ? 6 : 0))")
  }

  private var gpsTime: CaptureTime? {
    guard let day = self["Exif.GPSInfo.GPSDateStamp"].flatMap({ CaptureTime(inTag: $0) }) else {
      return nil
    }
    guard let hours = sexagesimal("Exif.GPSInfo.GPSTimeStamp"), (0..<25).contains(hours) else {
      return day
    }
    // The thousandth makes up for rounding.
    return CaptureTime(reading: day.reading + Int64(hours * 3600 + 0.001), zone: .universal)
  }
}

extension CaptureTime {
  /// Reads a date as programs write it into tags: the year, month and day, and then as much of the
  /// time as they know, with any marks between. Nil if it is blank, zeroed or off the calendar.
  ///
  /// - Parameter zone: Counts unless the text ends in a zone of its own.
  init?(inTag text: String, zone: String? = nil) {
    func isDigit(_ byte: UInt8) -> Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte) }
    let bytes = Array(text.utf8.prefix(64))
    // A hyphen within the first ten bytes belongs to the day.
    let end = bytes.dropFirst(10).firstIndex(where: "Z+-".utf8.contains) ?? bytes.count
    let fields = bytes[..<end].split { !isDigit($0) }.prefix(6)
    let numbers = fields.compactMap { Int(String(decoding: $0, as: UTF8.self)) }
    // Nothing was photographed before 1800, but a clock that was never set may say so.
    guard numbers.count >= 3, numbers.count == fields.count, numbers[0] >= 1800 else { return nil }
    let n = (numbers + [0, 0, 0]).map { ($0 < 10 ? "0" : "") + String($0) }
    let plain = Array("\(n[0])-\(n[1])-\(n[2]) \(n[3]):\(n[4]):\(n[5])".utf8)
    guard plain.count == 19 else { return nil }
    self.init(
      parsing: plain + (end < bytes.count ? Array(bytes[end...]) : Array((zone ?? "").utf8)))
  }
}
