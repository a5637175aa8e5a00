import CofferSystem

/// What the worker has read from a picture or a film.
package struct MediaFacts: Equatable, Sendable {
  /// The most milliseconds in a film.
  package static let lengthLimit = 1 << 40
  private static let pairingLimit = 64

  package let format: MediaFormat
  /// In pixels, once it is turned upright.
  package let width: Int
  package let height: Int
  package let taken: CaptureTime?
  /// How long a film lasts. Zero for a picture.
  package let milliseconds: Int
  /// Whether browsers show it as it is.
  package let suitsBrowsers: Bool
  /// What both halves of a Live Photo carry. Empty in other files.
  package let pairing: [UInt8]

  package init(
    format: MediaFormat, width: Int, height: Int, taken: CaptureTime?, milliseconds: Int,
    suitsBrowsers: Bool, pairing: [UInt8]
  ) {
    self.format = format
    self.width = width
    self.height = height
    self.taken = taken
    self.milliseconds = milliseconds
    self.suitsBrowsers = suitsBrowsers
    self.pairing = pairing.count <= Self.pairingLimit ? pairing : []
  }
}

extension MediaFacts: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      format: try reader.choice(), width: try reader.number(), height: try reader.number(),
      taken: try reader.value() as CaptureTime?, milliseconds: try reader.number(),
      suitsBrowsers: try reader.flag(), pairing: Array(try reader.blob()))
    guard [width, height].allSatisfy((1..<1 << 31).contains), milliseconds <= Self.lengthLimit
    else {
      throw Malformed()
    }
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(format.rawValue)
    writer.number(width)
    writer.number(height)
    writer.value(taken)
    writer.number(milliseconds)
    writer.flag(suitsBrowsers)
    writer.blob(pairing)
  }
}
