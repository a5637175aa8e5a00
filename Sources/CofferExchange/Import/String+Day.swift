import CofferCredentials
import CofferSystem

extension String {
  /// The day that it names, as `2031-04-30`. Nil if it names none, or could name two, as
  /// `01/02/2031` does.
  var asDay: String? {
    guard utf8.count <= 40 else { return nil }
    if utf8.count > 10, Instant(exported: self) != nil, let day = String(prefix(10)).asDay {
      return day
    }
    var parts = split { "/-., ".contains($0) }
    guard parts.count == 3,
      let at = [0, 2].first(where: { parts[$0].count == 4 && Int(parts[$0]) != nil }),
      let year = Int(parts.remove(at: at))
    else { return nil }
    let named = parts.map(Expiry.month(named:))
    let numbers = parts.map { Int($0) }
    // Month and day, in each order that it may have them.
    var readings = [(named[0], numbers[1]), (named[1], numbers[0]), (numbers[0], numbers[1])]
    if at == 2 { readings.append((numbers[1], numbers[0])) }
    let days = readings.compactMap { month, day -> String? in
      guard let month, let day else { return nil }
      let text = "\(year)-\(month < 10 ? "0" : "")\(month)-\(day < 10 ? "0" : "")\(day)"
      return Instant(exported: text) == nil ? nil : text
    }
    return Set(days).count == 1 ? days[0] : nil
  }
}

extension Instant {
  /// In UTC: `2031-04-30`.
  var day: String { String(rfc3339.prefix(10)) }

  /// The day of which this is the local midnight, in any zone from UTC-10 to UTC+13.
  var dayBegun: String { Instant(seconds: min(seconds, 1 << 40) + 13 * 3600).day }
}
