import CofferMedia
import CofferSystem

/// The files that lie beside pictures and films and say where they were taken: sidecars, a drone's
/// subtitles, and tracks. This only compares bytes.
enum PositionFile {
  private static let always: Set = ["xmp", "gpx", "kml", "kmz", "tcx", "nmea", "geojson"]
  /// Google Takeout, DJI, Sony and PhotoPrism write these, but so do many others.
  private static let sometimes: Set = ["json", "srt", "xml", "yml", "yaml"]
  private static let signs = [
    "latitude", "geodata", "gpsposition", "gpscoordinates", "gps(", "gps (", "\nlat:", "\"lat\"",
  ]
  .map { Array($0.utf8) }

  static func isOne(named name: Name, size: Int, from source: MediaWorker.Source) throws -> Bool {
    let parts = name.text.lowercased().split(separator: ".", omittingEmptySubsequences: false)
    guard let ending = parts.dropFirst().last.map(String.init) else { return false }
    guard sometimes.contains(ending) else { return always.contains(ending) }
    struct Found: Error {}
    var window: [UInt8] = []
    do {
      try source(0..<size) { part in
        // A sign may lie across two parts. Without its zeros, UTF-16 reads as ASCII.
        window =
          window.suffix(16) + part.filter { $0 != 0 }.map { (65...90).contains($0) ? $0 + 32 : $0 }
        if signs.contains(where: { window.firstRange(of: $0) != nil }) { throw Found() }
      }
    } catch is Found { return true }
    return false
  }
}
