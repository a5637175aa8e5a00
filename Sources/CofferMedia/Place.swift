/// What a ``Position`` is called.
package struct Place: Hashable, Sendable, CustomStringConvertible {
  /// Nil far from any.
  package let town: String?
  package let country: String
  /// What else it lies in: the city of a district, and the state or province.
  package let surroundings: [String]

  /// `Brooklyn, United States`
  package var description: String { town.map { "\($0), \(country)" } ?? country }
}

extension Position {
  /// Nil at sea and in the wilds, or if the tables are not installed. The first use reads them.
  package var place: Place? { Gazetteer.installed.place(at: self) }
}
