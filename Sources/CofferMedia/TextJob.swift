import CofferSystem

/// What `coffer-text` is given to read, and its limits.
package enum TextJob {
  /// With the degrees by which it has to be turned clockwise.
  case jpeg(turn: Int)
  case pdf

  /// The most bytes in a PDF.
  package static let sizeLimit = 512 << 20
  /// How many of its pages are read, and how many of those by recognising a scan.
  package static let pageLimit = 5000
  package static let scanLimit = 100
  /// The most bytes of different words that are kept of one file.
  package static let textLimit = 1 << 20
  /// A picture or a page is read with about so many. For A4 that is 250 dots to the inch.
  package static let pixels = 6_000_000
  /// Within how many of its first bytes a PDF says what it is.
  package static let signatureSize = 1024

  package static func isPDF(startingWith head: [UInt8]) -> Bool {
    head.includes(Array("%PDF-".utf8))
  }
}

extension TextJob: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self = try reader.flag() ? .jpeg(turn: try reader.number()) : .pdf
  }

  package func write(to writer: inout ByteWriter) {
    guard case .jpeg(let turn) = self else { return writer.flag(false) }
    writer.flag(true)
    writer.number(turn)
  }
}
