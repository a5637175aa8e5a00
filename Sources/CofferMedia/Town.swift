import CofferSystem

/// A row of GeoNames' table of towns. The table has only its centre, so it counts as a disc that is
/// large enough for its people.
struct Town: Sendable {
  private static let peopleInSquareKilometre = 5000.0

  let name: String
  /// Two letters: `DE`.
  let country: String
  /// The key of its state or province: `DE.02`.
  let region: String
  let centre: Position
  /// In kilometres.
  let radius: Double

  init?(columns: [ArraySlice<UInt8>]) {
    guard columns.count > 14, let latitude = Double(columns[4].text),
      let longitude = Double(columns[5].text), let people = UInt32(columns[14].text),
      let centre = Position(latitude: latitude, longitude: longitude)
    else { return nil }
    (name, country, self.centre) = (columns[1].text, columns[8].text, centre)
    region = "\(country).\(columns[10].text)"
    radius = (Double(max(people, 1)) / Self.peopleInSquareKilometre / .pi).squareRoot()
  }
}
