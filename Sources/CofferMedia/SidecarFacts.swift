import CofferSystem

/// What a sidecar says of its picture.
package struct SidecarFacts: Equatable, Sendable {
  /// The most bytes in a sidecar. An editor's XMP holds its masks too.
  package static let sizeLimit = 16 << 20

  package var taken: CaptureTime?
  package var position: Position?
  /// Empty if it has none.
  package var caption: String

  package init(taken: CaptureTime?, position: Position?, caption: String) {
    (self.taken, self.position) = (taken, position)
    self.caption = caption.allSatisfy(\.isWhitespace) ? "" : caption
  }
}

extension SidecarFacts: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      taken: try reader.value() as CaptureTime?, position: try reader.value() as Position?,
      caption: try reader.text())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(taken)
    writer.value(position)
    writer.text(caption)
  }
}
