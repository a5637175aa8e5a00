import CofferSystem

/// What the worker has read from a picture or a film.
package struct MediaFacts: Equatable, Sendable {
  /// The most milliseconds in a film.
  package static let lengthLimit = 1 << 40
  private static let pairingLimit = 64
  private static let cameraLimit = 128

  package let format: MediaFormat
  /// In pixels, once it is turned upright. Both are zero if it cannot be decoded.
  package var width = 0
  package var height = 0
  package var dating: Dating?
  /// How long a film lasts. Zero for a picture.
  package var milliseconds = 0
  /// Whether every browser shows a picture as it is. For a film, ``Playback`` says more.
  package var suitsBrowsers = false
  /// What both halves of a Live Photo carry. Empty in other files.
  package var pairing: [UInt8] = []
  /// Its maker and model, or empty.
  package var camera = ""
  package var position: Position?
  /// Where a motion photo holds its film.
  package var motion: Range<Int>?
  /// A picture's look in 64 bits, few of which change when it is scaled or saved again.
  package var likeness: UInt64?

  package init(format: MediaFormat) { self.format = format }

  package var canBeShown: Bool { width > 0 }
}

extension MediaFacts: BinaryCoded {
  /// Reads the members that format 1 has.
  init(format1 reader: inout ByteReader) throws {
    self.init(format: try reader.choice())
    (width, height) = (try reader.number(), try reader.number())
    dating = (try reader.value() as CaptureTime?).map { Dating($0, from: .camera) }
    (milliseconds, suitsBrowsers) = (try reader.number(), try reader.flag())
    pairing = Array(try reader.blob())
    guard max(width, height) < 1 << 31, (width == 0) == (height == 0),
      milliseconds <= Self.lengthLimit, pairing.count <= Self.pairingLimit
    else { throw Malformed() }
  }

  package init(from reader: inout ByteReader) throws {
    try self.init(format1: &reader)
    if let time = dating?.time { dating = Dating(time, from: try reader.choice()) }
    (camera, position) = (try reader.text(), try reader.value())
    let (start, count) = (try reader.number(), try reader.number())
    guard camera.unicodeScalars.count <= Self.cameraLimit, max(start, count) < 1 << 60 else {
      throw Malformed()
    }
    motion = count == 0 ? nil : start..<start + count
    likeness = try reader.flag() ? try reader.word() : nil
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(format.rawValue)
    writer.number(width)
    writer.number(height)
    writer.value(dating?.time)
    writer.number(milliseconds)
    writer.flag(suitsBrowsers)
    writer.blob(pairing.count <= Self.pairingLimit ? pairing : [])
    if let dating { writer.byte(dating.source.rawValue) }
    writer.text(String(camera.unicodeScalars.prefix(Self.cameraLimit)))
    writer.value(position)
    writer.number(motion?.lowerBound ?? 0)
    writer.number(motion?.count ?? 0)
    writer.flag(likeness != nil)
    if let likeness { writer.word(likeness) }
  }
}
