import CofferSystem

extension MediaJob {
  /// The longer side of a converted picture, unless the picture is smaller or less is asked for.
  package static let previewSide = 8192

  /// What converting a picture is to make of its longer side.
  package var longestSide: Int {
    get throws {
      guard !arguments.isEmpty else { return Self.previewSide }
      var reader = ByteReader(arguments)
      return min(max(try reader.number(), 1), Self.previewSide)
    }
  }
}

extension MediaWorker {
  /// An upright JPEG of any picture, with no more than `side` pixels either way.
  package func jpeg(side: Int, size: Int, from source: Source) throws -> [UInt8] {
    // Even noise takes fewer bytes than this.
    let limit = 4 * side * side + 65536
    var jpeg: [UInt8] = []
    let arguments = ByteWriter.encode { $0.number(side) }
    _ = try run(.convert, arguments, by: .picture, size: size, within: settings.patience, source) {
      guard $0 == jpeg.count, $0 + $1.count <= limit else { throw Malformed() }
      jpeg += $1
    }
    return jpeg
  }
}
