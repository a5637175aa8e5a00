import CofferSystem

extension Instant {
  /// Reads a date as exports have it: in ISO 8601, where one without a zone is UTC, or as seconds,
  /// milliseconds or microseconds since 1970. Nil for zero, which stands for no date.
  package init?(exported text: String) {
    if let number = Double(text) {
      guard (1..<1e17).contains(number) else { return nil }
      self.init(seconds: Int64(number) / (number < 1e11 ? 1 : number < 1e14 ? 1000 : 1_000_000))
      return
    }
    let bytes = Array(text.utf8)
    let body = bytes.prefix(10) + bytes.dropFirst(10).prefix(9).prefix { !"Z+-".utf8.contains($0) }
    guard let time = Instant(parsing: Array(body) + [UInt8(ascii: "Z")]) else { return nil }
    let zone = bytes.dropFirst(body.count).drop { (48...57).contains($0) || " .".utf8.contains($0) }
    if ["", "Z", "UTC"].contains(zone.text) {
      self = time
      return
    }
    let digits = zone.dropFirst().filter { $0 != UInt8(ascii: ":") }
    guard let sign = ["+": -1, "-": 1][zone.prefix(1).text] as Int64?,
      [2, 4].contains(digits.count),
      let offset = UInt16((digits + [48, 48]).prefix(4).text)
    else { return nil }
    self = time.adding(seconds: sign * (Int64(offset / 100) * 3600 + Int64(offset % 100) * 60))
  }
}
