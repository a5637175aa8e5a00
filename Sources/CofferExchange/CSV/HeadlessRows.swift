import CofferModel
import CofferSystem

/// A table that has no headings, under one delimiter: where its records start, and what they are like.
struct HeadlessRows {
  /// At the first record.
  let reader: CSVReader
  /// The cells of the first records. There is at least one.
  let sample: [[String]]
  /// How many cells the middle one has. It is more than one.
  let width: Int
  /// The lines above them, each with one value.
  let preamble: Preamble

  /// Nil unless the reader's delimiter parts most rows.
  init?(_ start: CSVReader) {
    var (reader, ahead, preamble) = (start, start, Preamble())
    while let row = ahead.next(), row.flaw == nil, row.isBlank || row.valueCount == 1 {
      if !row.isBlank && !row.namesDelimiter { preamble.add(from: reader, to: ahead) }
      guard preamble.lines.count <= CSVLayout.titleLimit else { return nil }
      reader = ahead
    }
    let rows = Array(reader.rows.prefix(CSVLayout.sampleSize))
    let widths = rows.map { $0.flaw == nil ? $0.cells.count : 0 }.sorted()
    guard let width = widths.dropFirst(rows.count / 2).first, width > 1 else { return nil }
    (self.reader, self.width, self.preamble) = (reader, width, preamble)
    sample = rows.filter { $0.flaw == nil }.map(\.cells)
  }
}
