/// The lines of Assuan, which is the protocol of GnuPG's programs.
enum Assuan {
  /// The most bytes in a line, without its end.
  static let lineLimit = 1000

  /// A command and its text, as one line. Text that does not fit is cut off between characters.
  static func line(_ command: String, _ text: String) -> [UInt8] {
    var line = Array((text.isEmpty ? command : command + " ").utf8)
    for scalar in text.unicodeScalars {
      let isEscaped = scalar == "%" || scalar.value < 0x20
      let piece = isEscaped ? "%" + [UInt8(scalar.value)].hex.uppercased() : String(scalar)
      guard line.count + piece.utf8.count <= lineLimit else { break }
      line += piece.utf8
    }
    return line + [10]
  }

  /// How a command has ended.
  enum Outcome: Equatable {
    /// With so many bytes of data.
    case done(count: Int)
    /// The code is libgpg-error's, without the part that says where it arose.
    case failed(code: Int, text: String)
  }

  /// Reads a command's answer. Its data goes straight into `buffer`, and nowhere else.
  ///
  /// - Throws: `Malformed` if that is no Assuan, and ``AnswerTooLong``.
  static func answer(into buffer: UnsafeMutableRawBufferPointer, from next: () throws -> UInt8)
    throws -> Outcome
  {
    var count = 0
    while true {
      var line: [UInt8] = []
      while line != Array("D ".utf8), case let byte = try next(), byte != 10 {
        guard line.count < lineLimit else { throw Malformed() }
        line.append(byte)
      }
      let words = line.split(separator: UInt8(ascii: " "), maxSplits: 2).map(\.printable)
      switch words.first {
      case "OK": return .done(count: count)
      case "ERR":
        guard words.count > 1, let code = Int(words[1]) else { throw Malformed() }
        return .failed(code: code & 0xffff, text: words.dropFirst(2).joined())
      case "D" where line.count == 2:
        while case let byte = try next(), byte != 10 {
          guard count < buffer.count else { throw AnswerTooLong(limit: buffer.count) }
          buffer[count] = try byte == UInt8(ascii: "%") ? digit(next()) << 4 | digit(next()) : byte
          count += 1
        }
      case "D", "S", nil: continue
      case let word?: guard word.hasPrefix("#") else { throw Malformed() }
      }
    }
  }

  private static func digit(_ byte: UInt8) throws -> UInt8 {
    guard let value = Character(Unicode.Scalar(byte)).hexDigitValue else { throw Malformed() }
    return UInt8(value)
  }
}
