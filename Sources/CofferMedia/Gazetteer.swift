import CofferSystem

/// Names positions, from the tables that GeoNames (geonames.org) publishes under CC BY 4.0.
package struct Gazetteer: Sendable {
  /// Debian's libtimezonemap-data. It is empty if that cannot be read.
  package static let installed = Gazetteer(in: "/usr/share/libtimezonemap/ui")

  /// How many kilometres from its edge a town still gives its name, and that of its country.
  private static let reach = (town: 25.0, country: 250.0)
  private static let tableLimit = 64 << 20

  /// A whole degree of latitude by one of longitude.
  private struct Cell: Hashable {
    let row: Int
    let column: Int

    init(row: Int, column: Int) { (self.row, self.column) = (row, (column + 720) % 360) }
  }

  private typealias Neighbour = (town: Town, distance: Double)

  private var towns: [Cell: [Town]] = [:]
  private var largestRadius = 0.0
  private var countries: [String: String] = [:]
  private var regions: [String: String] = [:]

  private init(in folder: FilePath) {
    Self.forEachRow(of: folder.appending("cities15000.txt")) { columns in
      guard let town = Town(columns: columns) else { return }
      let cell = Cell(
        row: Int(town.centre.latitude.rounded(.down)),
        column: Int(town.centre.longitude.rounded(.down)))
      towns[cell, default: []].append(town)
      largestRadius = max(largestRadius, town.radius)
    }
    Self.forEachRow(of: folder.appending("countryInfo.txt")) {
      if $0.count > 4 { countries[$0[0].text] = $0[4].text }
    }
    Self.forEachRow(of: folder.appending("admin1Codes.txt")) {
      if $0.count > 1 { regions[$0[0].text] = $0[1].text }
    }
  }

  func place(at position: Position) -> Place? {
    let near = neighbours(of: position, within: Self.reach.town)
    let around = near.filter { $0.distance <= $0.town.radius }
    // The table gives the City of London all the people of London.
    let covering = around.filter { one in
      !around.contains {
        $0.town.radius == one.town.radius && $0.town.name.count < one.town.name.count
      }
    }
    // The nearest centre would give a city's outer parts to its suburbs.
    let best =
      covering.min { $0.distance / $0.town.radius < $1.distance / $1.town.radius }
      ?? near.min { $0.distance - $0.town.radius < $1.distance - $1.town.radius }
    guard let town = best?.town else { return country(around: position) }
    let cities = covering.map(\.town).filter { $0.radius > town.radius && $0.region == town.region }
    return Place(
      town: town.name, country: countries[town.country] ?? town.country,
      surroundings: cities.map(\.name) + [regions[town.region]].compactMap(\.self))
  }

  /// That of the nearest town, unless another country has one that is less than twice as far.
  private func country(around position: Position) -> Place? {
    let all = neighbours(of: position, within: 2 * Self.reach.country)
    guard let (nearest, distance) = all.min(by: { $0.distance < $1.distance }),
      distance <= Self.reach.country,
      all.allSatisfy({ $0.town.country == nearest.country || $0.distance > 2 * distance })
    else { return nil }
    return countries[nearest.country].map { Place(town: nil, country: $0, surroundings: []) }
  }

  /// The towns whose edge is within so many kilometres.
  private func neighbours(of position: Position, within reach: Double) -> [Neighbour] {
    func degrees(around middle: Double, _ span: Double) -> ClosedRange<Int> {
      Int((middle - span).rounded(.down))...Int((middle + span).rounded(.down))
    }
    let (height, width) = (Position.degreeOfLatitude, position.degreeOfLongitude)
    var found: [Neighbour] = []
    for row in degrees(around: position.latitude, (reach + largestRadius) / height) {
      for column in degrees(around: position.longitude, min((reach + largestRadius) / width, 90)) {
        for town in towns[Cell(row: row, column: column)] ?? [] {
          let apart = abs(town.centre.longitude - position.longitude)
          let east = min(apart, 360 - apart) * width
          let north = (town.centre.latitude - position.latitude) * height
          let distance = (east * east + north * north).squareRoot()
          if distance - town.radius <= reach { found.append((town, distance)) }
        }
      }
    }
    return found
  }

  private static func forEachRow(of table: FilePath, _ visit: ([ArraySlice<UInt8>]) -> Void) {
    let files = DiskFiles()
    guard let size = try? files.status(of: table, followingLinks: true)?.size, size <= tableLimit,
      var rest = try? files.read(table, limit: size)?[...]
    else { return }
    let (tab, lineEnd) = (Array("\t".utf8), Array("\n".utf8))
    while !rest.isEmpty {
      var line = rest[..<(rest.position(of: lineEnd) ?? rest.endIndex)]
      rest = rest.dropFirst(line.count + 1)
      guard line.first != UInt8(ascii: "#") else { continue }
      var columns: [ArraySlice<UInt8>] = []
      columns.reserveCapacity(20)
      while let end = line.position(of: tab) {
        columns.append(line[..<end])
        line = line[(end + 1)...]
      }
      visit(columns + [line])
    }
  }
}

extension Position {
  /// In kilometres.
  fileprivate static let degreeOfLatitude = 111.2

  /// In kilometres, here. The cosine is Bhaskara's, which is within 0.002 and needs no C library.
  fileprivate var degreeOfLongitude: Double {
    let square = latitude * latitude
    return Self.degreeOfLatitude * max(4 * (8100 - square) / (32400 + square), 0.01)
  }
}
