import CofferMedia

/// What a container's tags say of when, where and with what a film was taken.
struct FilmTags {
  private let container: Container

  init(of container: Container) { self.container = container }

  var dating: Dating? {
    let own = ["com.apple.quicktime.creationdate", "date"].compactMap(time(in:))
    // A program that saves a film anew writes the time in UTC. Only a camera knows the zone.
    let zoned = own.first { if case .minutesEast = $0.zone { true } else { false } }
    if let zoned { return Dating(zoned, from: .camera) }
    // That is its IDIT chunk, or Nikon's own, which cameras alone write.
    if container.format == .avi, let time = time(in: "creation_time") {
      return Dating(time, from: .camera)
    }
    return (own.first ?? headerTime).map { Dating($0, from: .container) }
  }

  var camera: String {
    let maker = container.tag(
      "com.apple.quicktime.make", "com.android.manufacturer", "make", "maker")
    let model = container.tag("com.apple.quicktime.model", "com.android.model", "model")
    let brand = maker.lowercased().prefix { $0 != " " }
    let whole = model.lowercased().hasPrefix(brand) ? model : "\(maker) \(model)"
    return whole.split(separator: " ").joined(separator: " ")
  }

  /// From ISO 6709's `+52.5163+013.3777+034.000/`, whose third number is the height.
  var position: Position? {
    var numbers: [String] = []
    for character in container.tag("com.apple.quicktime.location.ISO6709", "location") {
      if "+-".contains(character) { numbers.append("") }
      guard !numbers.isEmpty, "+-.0123456789".contains(character) else { break }
      numbers[numbers.count - 1].append(character)
    }
    guard numbers.count >= 2, let latitude = Self.angle(numbers[0], degreeDigits: 2),
      let longitude = Self.angle(numbers[1], degreeDigits: 3)
    else { return nil }
    return Position(latitude: latitude, longitude: longitude)
  }

  var pairing: [UInt8] { Array(container.tag("com.apple.quicktime.content.identifier").utf8) }

  /// It is in UTC. Samsung's phones say how far from that their clock was.
  private var headerTime: CaptureTime? {
    guard let time = time(in: "creation_time") ?? time(in: "modification_date") else { return nil }
    let offset = container.tag("com.samsung.android.utc_offset")
    let zone = CaptureTime(parsing: Array("2000-01-01T00:00:00\(offset)".utf8))?.zone
    guard time.zone == .universal, case .minutesEast(let minutes)? = zone else { return time }
    return CaptureTime(reading: time.reading + 60 * Int64(minutes), zone: .minutesEast(minutes))
  }

  private func time(in tag: String) -> CaptureTime? {
    CaptureTime(parsing: Array(container.tag(tag).utf8))
  }

  /// Two digits more than degrees take are minutes, and another two are seconds.
  private static func angle(_ signed: String, degreeDigits: Int) -> Double? {
    guard var value = Double(signed.dropFirst()) else { return nil }
    let digits = signed.dropFirst().prefix { $0 != "." }.count
    var fraction = 0.0
    for _ in 0..<max(0, digits - degreeDigits) / 2 {
      fraction = (value.truncatingRemainder(dividingBy: 100) + fraction) / 60
      value = (value / 100).rounded(.down)
    }
    return (value + fraction) * (signed.hasPrefix("-") ? -1 : 1)
  }
}
