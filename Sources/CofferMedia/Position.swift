import CofferSystem

/// Where on the Earth a picture was taken, to a ten-millionth of a degree.
package struct Position: Hashable, Sendable, CustomStringConvertible {
  private static let unitsInDegree = 10_000_000

  private let north: Int
  private let east: Int

  /// Nil off the globe, and at 0, 0, which is what cameras write while they have no fix.
  package init?(latitude: Double, longitude: Double) {
    guard abs(latitude) <= 90, abs(longitude) <= 180 else { return nil }
    north = Int((latitude * Double(Self.unitsInDegree)).rounded())
    east = Int((longitude * Double(Self.unitsInDegree)).rounded())
    if north == 0 && east == 0 { return nil }
  }

  /// Reads what ``description`` gives.
  package init?(parsing text: String) {
    let numbers = text.split(separator: ",").map { Double($0) }
    guard numbers.count == 2, let latitude = numbers[0], let longitude = numbers[1] else {
      return nil
    }
    self.init(latitude: latitude, longitude: longitude)
  }

  package var latitude: Double { Double(north) / Double(Self.unitsInDegree) }
  package var longitude: Double { Double(east) / Double(Self.unitsInDegree) }

  /// In degrees: `-33.8568,151.2153`.
  package var description: String { "\(latitude),\(longitude)" }
}

extension Position: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    north = try reader.number() - 90 * Self.unitsInDegree
    east = try reader.number() - 180 * Self.unitsInDegree
    guard latitude <= 90, longitude <= 180 else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.number(north + 90 * Self.unitsInDegree)
    writer.number(east + 180 * Self.unitsInDegree)
  }
}
