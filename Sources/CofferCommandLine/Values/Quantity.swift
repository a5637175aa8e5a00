/// Reads numbers, sizes and times. `label` is what messages call the option or argument.
package enum Quantity {
  static func number(_ text: [UInt8], in range: ClosedRange<Int>, for label: String) throws -> Int {
    if let value = Int(String(decoding: text, as: UTF8.self)), range.contains(value) {
      return value
    }
    let (least, most) = (range.lowerBound, range.upperBound)
    let bounds = most == .max ? "\(least) or more" : "from \(least) to \(most)"
    throw UsageError("That is not a number for \(label). Give a whole number, \(bounds).")
  }

  package static func size(_ text: [UInt8], for label: String) throws -> Int {
    let digits = text.prefix { (48...57).contains($0) || $0 == UInt8(ascii: ".") }
    let suffix = String(decoding: text.dropFirst(digits.count), as: UTF8.self).lowercased()
    guard let value = Double(String(decoding: digits, as: UTF8.self)), let unit = unit(suffix),
      unit > 1 || value == value.rounded()
    else {
      throw UsageError("That is not a size for \(label). Write it like 4096, 10M, 1.5G or 2GiB.")
    }
    // Below 2⁵³ a Double holds every whole number exactly.
    guard value * unit < 0x1p53 else {
      throw UsageError("That size is too large for \(label). Give a smaller one.")
    }
    return Int((value * unit).rounded())
  }

  /// Seconds, from `90s`, `15m`, `1h30m`, `2d` and the like, or `0` or `immediately`.
  package static func seconds(_ text: [UInt8], for label: String) throws -> Int {
    let units: [(names: [String], size: Int)] = [
      (["s", "sec", "second", "seconds"], 1), (["m", "min", "minute", "minutes"], 60),
      (["h", "hour", "hours"], 3600), (["d", "day", "days"], 86_400),
      (["w", "week", "weeks"], 604_800),
    ]
    var rest = String(decoding: text.filter { $0 != 32 }, as: UTF8.self).lowercased()[...]
    if rest == "0" || rest == "immediately" { return 0 }
    var total = 0
    repeat {
      let digits = rest.prefix(while: \.isNumber)
      let unit = rest.dropFirst(digits.count).prefix { !$0.isNumber }
      guard let count = Int32(digits),
        let size = units.first(where: { $0.names.contains(String(unit)) })?.size
      else {
        throw UsageError(
          "That is not a length of time for \(label). Write it like 90s, 15m, 8h or 2d.")
      }
      total += Int(count) * size
      guard total <= 36_500 * 86_400 else {
        throw UsageError("\(label) may be at most 100 years. Give a shorter time.")
      }
      rest = rest.dropFirst(digits.count + unit.count)
    } while !rest.isEmpty
    return total
  }

  /// As in the GNU tools, `M` and `MiB` are binary and `MB` is decimal.
  private static func unit(_ suffix: String) -> Double? {
    if suffix == "" || suffix == "b" { return 1 }
    var (binary, decimal) = (1.0, 1.0)
    for letter in ["k", "m", "g", "t"] {
      (binary, decimal) = (binary * 1024, decimal * 1000)
      if suffix == letter || suffix == letter + "ib" { return binary }
      if suffix == letter + "b" { return decimal }
    }
    return nil
  }
}
