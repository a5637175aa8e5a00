import CofferMedia

extension Metadata {
  /// From EXIF, or else from XMP.
  var position: Position? {
    position { axis in
      guard let degrees = sexagesimal("Exif.GPSInfo.GPS\(axis)") else { return nil }
      return Self.isNegative(self["Exif.GPSInfo.GPS\(axis)Ref"]?.first) ? -abs(degrees) : degrees
    }
      ?? position { axis in self["Xmp.exif.GPS\(axis)"].flatMap(Self.degrees) }
  }

  /// Degrees or hours, from a tag that has fractions for them, for minutes and for seconds.
  func sexagesimal(_ key: String) -> Double? {
    let fractions = (self[key] ?? "").split(separator: " ").map { fraction -> Double? in
      let terms = fraction.split(separator: "/").compactMap { Double($0) }
      return terms.count == 2 && terms[1] != 0 ? terms[0] / terms[1] : nil
    }
    // Some write 0/0 for the seconds.
    guard case .some(.some) = fractions.first else { return nil }
    return Self.sum(fractions.map { $0 ?? 0 })
  }

  private func position(_ degrees: (_ axis: String) -> Double?) -> Position? {
    guard let latitude = degrees("Latitude"), let longitude = degrees("Longitude") else {
      return nil
    }
    return Position(latitude: latitude, longitude: longitude)
  }

  /// XMP has `33,51.408S` or `33,51,24S`, and some programs write `-33.8568`.
  private static func degrees(inXMP text: String) -> Double? {
    let side = text.last.flatMap { $0.isLetter ? $0 : nil }
    let fields = text.dropLast(side == nil ? 0 : 1).split { $0 == "," || $0 == " " }
    let numbers = fields.compactMap { Double($0) }
    guard !numbers.isEmpty, numbers.count == fields.count else { return nil }
    return isNegative(side) || text.first == "-" ? -sum(numbers.map(abs)) : sum(numbers)
  }

  private static func isNegative(_ side: Character?) -> Bool {
    side.map("SWsw".contains) ?? false
  }

  private static func sum(_ parts: [Double]) -> Double {
    zip(parts, [1.0, 60, 3600]).reduce(0) { $0 + $1.0 / $1.1 }
  }
}
