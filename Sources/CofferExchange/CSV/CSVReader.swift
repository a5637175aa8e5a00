import CofferModel
import CofferSystem

/// Reads rows as RFC 4180 has them, with any delimiter and any line ends. No cell is trimmed, and
/// nothing is a comment.
struct CSVReader {
  struct Row {
    /// Where it starts, from 1.
    let line: Int
    var cells: [String] = []
    /// Why its cells cannot be trusted.
    var flaw: String?

    var isBlank: Bool { flaw == nil && cells.allSatisfy { $0.utf8.allSatisfy { $0 <= 32 } } }
    var valueCount: Int { cells.count { !$0.isEmpty } }
    /// Whether it is the line by which a file tells Excel its delimiter.
    var namesDelimiter: Bool {
      valueCount == 1 && cells[0].hasPrefix("sep=") && cells[0].count <= "sep=;".count
    }
  }

  static let cellLimit = 10_000
  private static let (quote, backslash) = (UInt8(ascii: "\""), UInt8(ascii: "\\"))

  var delimiter = UInt8(ascii: ",")
  /// Whether a space follows each delimiter, and is no part of the cell.
  var isSpaced = false
  /// Whether, between quotes, a backslash escapes a quote or a backslash, as in KeePass 1.
  var hasBackslashes = false
  /// Whether to read a flawed row the other way, since another program may have saved the file.
  var mayHaveBackslashes = false

  private let text: [UInt8]
  private var position = 0
  private(set) var line = 1

  init(_ text: [UInt8]) { self.text = text }

  /// The byte that is read next.
  var peek: UInt8? { position < text.count ? text[position] : nil }

  /// Whether the next cell is in quotes.
  var isAtQuote: Bool { peek == Self.quote }

  /// Those from here on that are not blank.
  var rows: some Sequence<Row> {
    sequence(state: self) { reader in
      while let row = reader.next() { if !row.isBlank { return row } }
      return nil
    }
  }

  /// What lies between here and a later state of this reader, as it is written.
  func text(upTo later: CSVReader) -> String { text[position..<later.position].text }

  mutating func next() -> Row? {
    var other = self
    let row = readRow()
    guard mayHaveBackslashes, row?.flaw != nil else { return row }
    other.hasBackslashes.toggle()
    guard let sound = other.readRow(), sound.flaw == nil else { return row }
    (position, line) = (other.position, other.line)
    return sound
  }

  private mutating func readRow() -> Row? {
    guard peek != nil else { return nil }
    var row = Row(line: line)
    repeat {
      if isSpaced && !row.cells.isEmpty { _ = take(32) }
      let before = (position, line)
      guard let cell = take(Self.quote) ? quoted() : plain() else {
        // A stray quote must not swallow the rows after it.
        (position, line) = before
        row.flaw = "A quote in column \(row.cells.count + 1) is not closed, or not doubled."
        break
      }
      row.cells.append(cell)
      if row.cells.count > Self.cellLimit { row.flaw = "It has over \(Self.cellLimit) cells." }
    } while row.flaw == nil && take(delimiter)
    skipLine()
    return row
  }

  mutating func skipLine() {
    while let byte = peek, byte != 10, byte != 13 { position += 1 }
    _ = take(13)
    _ = take(10)
    line += 1
  }

  private var isAtCellEnd: Bool { peek.map { $0 == delimiter || $0 == 10 || $0 == 13 } ?? true }

  private mutating func take(_ byte: UInt8) -> Bool {
    guard peek == byte else { return false }
    position += 1
    return true
  }

  private mutating func plain() -> String {
    let start = position
    while !isAtCellEnd { position += 1 }
    return text[start..<position].text
  }

  /// Reads on from an opening quote. Nil unless the cell ends with the closing one.
  private mutating func quoted() -> String? {
    var cell: [UInt8] = []
    while let byte = peek {
      position += 1
      if byte == Self.quote && !take(Self.quote) {
        while take(32) {}
        return isAtCellEnd ? cell[...].text : nil
      }
      if byte == Self.backslash && hasBackslashes && !take(Self.backslash) && take(Self.quote) {
        cell.append(Self.quote)
      } else {
        cell.append(byte)
      }
      if byte == 10 || (byte == 13 && peek != 10) { line += 1 }
    }
    return nil
  }
}
