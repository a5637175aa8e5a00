/// Quantities as people read them.
package enum Human {
  /// `512 B`, `1.5 GiB`, `120 MiB`.
  package static func size(_ bytes: Int) -> String {
    if bytes < 1024 { return "\(bytes) B" }
    var value = Double(bytes) / 1024
    var units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][...]
    while value.rounded() >= 1024 {
      value /= 1024
      units.removeFirst()
    }
    let tenths = Int((value * 10).rounded())
    let number = tenths < 1000 ? "\(tenths / 10).\(tenths % 10)" : "\(Int(value.rounded()))"
    return "\(number) \(units[units.startIndex])"
  }

  /// `10,000`.
  package static func number(_ value: Int) -> String {
    value.magnitude < 1000
      ? String(value) : number(value / 1000) + "," + padded(abs(value % 1000), to: 3)
  }

  /// `1 file`, `10,000 files`.
  package static func count(_ value: Int, _ noun: String, plural: String? = nil) -> String {
    "\(number(value)) \(value == 1 ? noun : plural ?? noun + "s")"
  }

  /// `42 s`, `2 min 05 s`, `3 h 07 min`, `2 d 04 h`.
  package static func duration(_ duration: Duration) -> String {
    let seconds = Int(min(max(duration / .seconds(1), 0), 1e15).rounded())
    let (minutes, hours) = (seconds / 60, seconds / 3600)
    if minutes == 0 { return "\(seconds) s" }
    if hours == 0 { return "\(minutes) min \(padded(seconds % 60, to: 2)) s" }
    if hours < 24 { return "\(hours) h \(padded(minutes % 60, to: 2)) min" }
    return "\(number(hours / 24)) d \(padded(hours % 24, to: 2)) h"
  }

  /// A length of time in its two largest units: `90` is `1 minute 30 seconds`.
  package static func span(_ seconds: Int) -> String {
    var rest = seconds
    var parts: [String] = []
    for (size, unit) in [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")]
    where rest >= size {
      parts.append(count(rest / size, unit))
      rest %= size
    }
    return parts.isEmpty ? "0 seconds" : parts.prefix(2).joined(separator: " ")
  }

  private static func padded(_ value: Int, to digits: Int) -> String {
    String(("00" + String(value)).suffix(digits))
  }
}
