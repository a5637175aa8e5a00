/// Reads numbers and sizes. `label` is what messages call the option or argument.
enum Quantity {
  static func number(_ text: [UInt8], in range: ClosedRange<Int>, for label: String) throws -> Int {
    if let value = Int(String(decoding: text, as: UTF8.self)), range.contains(value) {
      return value
    }
    let (least, most) = (range.lowerBound, range.upperBound)
    let bounds = most == .max ? "\(least) or more" : "from \(least) to \(most)"
    throw UsageError("That is not a number for \(label). Give a whole number, \(bounds).")
  }

  static func size(_ text: [UInt8], for label: String) throws -> Int {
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
