import CofferMedia
import Testing

struct PlaceTests {
  @Test(
    arguments: [
      // The centres of several suburbs are nearer to the Eiffel Tower than that of Paris is.
      ("48.8584,2.2945", "Paris, France"),
      ("48.8049,2.1204", "Versailles, France"),
      ("-33.8568,151.2153", "Sydney, Australia"),
      ("40.6602,-73.969", "Brooklyn, United States"),
      ("43.4674,11.8851", "Arezzo, Italy"),
      ("51.4779,-0.0015", "London, United Kingdom"),
      ("63.5321,-19.5114", "Iceland"),
      ("30,-40", nil), ("90,180", nil), ("-90,-180", nil),
    ] as [(String, String?)])
  func aPositionIsNamed(position: String, name: String?) throws {
    #expect(try #require(Position(parsing: position)).place?.description == name)
  }

  @Test func aDistrictLiesInItsCityAndItsState() {
    let place = Position(parsing: "40.6602,-73.969")?.place
    #expect(place?.surroundings == ["New York City", "New York"])
  }
}
