import CofferModel
import CofferSystem

/// A file's text, in UTF-8 and without a byte order mark.
package struct DecodedText {
  private static let marks: [(bytes: [UInt8], encoding: String)] = [
    ([0xef, 0xbb, 0xbf], "UTF-8"), ([0xff, 0xfe, 0, 0], "UTF-32LE"),
    ([0, 0, 0xfe, 0xff], "UTF-32BE"), ([0xff, 0xfe], "UTF-16LE"), ([0xfe, 0xff], "UTF-16BE"),
  ]

  package let bytes: [UInt8]

  /// Nothing is guessed: a file is in the encoding that its mark says, or else in the one that is
  /// named, or else in UTF-8.
  package init(_ file: [UInt8], encoding named: String? = nil) throws {
    let marked = Self.marks.first { file.starts(with: $0.bytes) }?.encoding
    let encoding = marked ?? named ?? "UTF-8"
    guard let decoded = file.decoded(from: encoding) else {
      throw CofferError(
        .invalid, "There is no encoding '\(encoding.utf8.printable)'.", remedy: .chooseKnownEncoding
      )
    }
    // No text begins with zero bytes, but UTF-16 does if it is read as anything else.
    let sound = decoded.text.prefix(8).contains(0) ? [] : decoded.text[...]
    guard decoded.isWhole, sound.count == decoded.text.count else {
      let line = sound.count { $0 == 10 } + 1
      if marked != nil {
        throw CofferError.damagedFile("Line \(line) is not \(encoding), though the rest is.")
      }
      guard named != nil else { throw CofferError.encodingNeeded(line: line) }
      throw CofferError(
        .invalid, "Line \(line) is not \(encoding.utf8.printable).", remedy: .chooseOtherEncoding)
    }
    // One name may have been given for several files.
    if marked == nil, decoded.text != file, Self.isUTF8BeyondASCII(file) {
      throw CofferError(
        .invalid, "The text is good UTF-8, which reads differently as \(encoding.utf8.printable).",
        remedy: .nameNoEncoding)
    }
    var text = sound
    while text.starts(with: Self.marks[0].bytes) { text = text.dropFirst(3) }
    bytes = Self.unfenced(text.count == sound.count ? decoded.text : Array(text))
  }

  private static func isUTF8BeyondASCII(_ file: [UInt8]) -> Bool {
    file.contains { $0 > 127 } && !file.contains(0)
      && String(validating: file, as: UTF8.self) != nil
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
}

extension CofferError {
  static func encodingNeeded(line: Int) -> CofferError {
    CofferError(.invalid, .encodingNeeded(line: line), remedy: .chooseEncoding)
  }
}

extension String {
  /// The lines, whichever way they end.
  package var lines: [String] {
    split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
      .map(String.init)
  }

  /// Nil in place of the empty string.
  package var nonEmpty: String? { isEmpty ? nil : self }

  /// What stands before and after the first `mark`.
  func parted(by mark: String) -> (name: String, value: String)? {
    let bytes = Array(utf8)
    return bytes.firstRange(of: mark.utf8).map {
      (bytes[..<$0.lowerBound].text, bytes[$0.upperBound...].text)
    }
  }
}
