import CofferKit
import CofferSystem

/// Text as people's programs save it, in UTF-8.
package struct DecodedText {
  /// What Windows-1252 has in place of Latin-1's control codes.
  private static let windowsLetters = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".unicodeScalars)

  /// Without a byte order mark.
  package let bytes: [UInt8]
  /// Whether it was taken for Windows-1252, which cannot be told from other old encodings.
  package private(set) var isGuessed = false

  /// Nil if the file is not text. Throws if it is text with a flaw that would alter its meaning.
  package init?(_ file: [UInt8]) throws {
    if let isBigEndian = Self.utf16Order(of: file) {
      let units = stride(from: 0, to: file.count - 1, by: 2).map {
        UInt16(file[$0 + (isBigEndian ? 0 : 1)]) << 8 | UInt16(file[$0 + (isBigEndian ? 1 : 0)])
      }
      guard !units.prefix(8).contains(0) else { return nil }
      guard file.count.isMultiple(of: 2),
        let text = String(validating: units.drop { $0 == 0xfeff }, as: UTF16.self)
      else { throw CofferError.damagedFile("Its UTF-16 text is damaged or cut short.") }
      bytes = Self.unfenced(Array(text.utf8))
      return
    }
    guard !file.prefix(8).contains(0) else { return nil }
    var body = file[...]
    while body.starts(with: [0xef, 0xbb, 0xbf]) { body = body.dropFirst(3) }
    if String(validating: body, as: UTF8.self) != nil {
      bytes = Self.unfenced(body.count == file.count ? file : Array(body))
      return
    }
    guard !file.prefix(4096).contains(where: { $0 < 9 || (14..<26).contains($0) }) else {
      return nil
    }
    let scalars = String(decoding: body, as: UTF8.self).unicodeScalars
    let (bad, beyondASCII) = (scalars.count { $0 == "\u{fffd}" }, scalars.count { !$0.isASCII })
    guard body.count == file.count, 2 * bad > beyondASCII else {
      let line = scalars.prefix { $0 != "\u{fffd}" }.count { $0 == "\n" } + 1
      throw CofferError(
        .invalid,
        "It is UTF-8 text, but line \(line) is not. Correct that line, or export it again."
      )
    }
    var text: [UInt8] = []
    for byte in body {
      let isOwn = (0x80..<0xa0).contains(byte)
      UTF8.encode(isOwn ? Self.windowsLetters[Int(byte - 0x80)] : Unicode.Scalar(byte)) {
        text.append($0)
      }
    }
    (bytes, isGuessed) = (Self.unfenced(text), true)
  }

  /// Without the lines of backquotes around what was copied from a chat or from Markdown.
  private static func unfenced(_ text: [UInt8]) -> [UInt8] {
    let fence = "```".utf8
    guard text.starts(with: fence), let start = text.firstIndex(of: 10),
      let last = text.lastIndex(where: { $0 > 32 }), let end = text[..<last].lastIndex(of: 10),
      text[(end + 1)...last].elementsEqual(fence)
    else { return text }
    return Array(text[start...end])
  }

  /// Without a mark, UTF-16 shows by the zero half of each of its first characters.
  private static func utf16Order(of file: [UInt8]) -> Bool? {
    if file.starts(with: [0xff, 0xfe]) { return false }
    if file.starts(with: [0xfe, 0xff]) { return true }
    return [true, false].first { isBigEndian in
      file.count >= 8
        && (0..<8).allSatisfy { (file[$0] == 0) == ($0.isMultiple(of: 2) == isBigEndian) }
    }
  }
}

extension ArraySlice<UInt8> {
  /// The bytes as text, with U+FFFD for any that are not UTF-8.
  package var text: String { String(decoding: self, as: UTF8.self) }
}

extension String {
  /// The lines, whichever way they end.
  package var lines: [String] {
    split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
      .map(String.init)
  }

  /// Nil in place of the empty string.
  package var nonEmpty: String? { isEmpty ? nil : self }
}
