internal import CUTF8Proc

/// Unicode normalisation, by utf8proc.
package enum Normalization {
  /// The most bytes of workspace that ``compatibilityDecompose(_:into:)`` needs for one of input:
  /// U+FDFA takes three bytes and becomes eighteen code points of four.
  package static let growth = 24

  /// Writes the NFKD form of `text` at the start of `workspace` and returns its length, or nil if
  /// `text` is not UTF-8. It allocates nothing, so a password stays in the caller's memory.
  ///
  /// `workspace` is aligned to four bytes, and holds ``growth`` times `text.count + 1`.
  package static func compatibilityDecompose(
    _ text: UnsafeRawBufferPointer, into workspace: UnsafeMutableRawBufferPointer
  ) -> Int? {
    if text.isEmpty { return 0 }
    let options = utf8proc_option_t(UTF8PROC_DECOMPOSE.rawValue | UTF8PROC_COMPAT.rawValue)
    let points = workspace.bindMemory(to: Int32.self)
    let source = text.bindMemory(to: UInt8.self)
    let count = utf8proc_decompose(
      source.baseAddress, source.count, points.baseAddress, points.count, options)
    guard count >= 0 else { return nil }
    precondition(count < points.count, "the workspace is too small")
    return utf8proc_reencode(points.baseAddress, count, options)
  }
}

extension Collection<UInt8> {
  /// The text without case, accents or compatibility forms, for search.
  @inlinable
  package var folded: [UInt8] {
    allSatisfy { $0 < 0x80 } ? map { $0 &- 65 < 26 ? $0 | 32 : $0 } : foldedBeyondASCII
  }

  @usableFromInline
  var foldedBeyondASCII: [UInt8] {
    let options = [UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_IGNORE]
    var text: [UInt8] = []
    for scalar in mapped(by: options).unicodeScalars where !scalar.isAccent {
      text += (scalar.withoutStroke ?? String(scalar)).utf8
    }
    return text
  }

  /// Whether the two are the same text, whichever way their accents are encoded.
  package func isCanonicallyEqual(to other: some Collection<UInt8>) -> Bool {
    guard let a = String(validating: self, as: UTF8.self) else { return elementsEqual(other) }
    return a == String(validating: other, as: UTF8.self)
  }

  private func mapped(by options: [utf8proc_option_t]) -> String {
    let valid = Array(String(decoding: self, as: UTF8.self).utf8)
    var result: UnsafeMutablePointer<UInt8>?
    let flags = utf8proc_option_t(options.reduce(0) { $0 | $1.rawValue })
    let count = utf8proc_map(valid, valid.count, &result, flags)
    defer { free(result) }
    let bytes = count < 0 ? valid : Array(UnsafeBufferPointer(start: result, count: count))
    return String(decoding: bytes, as: UTF8.self)
  }
}

extension Unicode.Scalar {
  /// How many columns of a terminal the character takes.
  package var columns: Int { isASCII ? 1 : Int(utf8proc_charwidth(Int32(value))) }

  /// Marks that people leave out when they search: the combining accents, and Hebrew and Arabic
  /// vowel points. The marks of Indic scripts and of kana are parts of letters, and stay.
  fileprivate var isAccent: Bool {
    switch value {
    case 0x300...0x36f, 0x1ab0...0x1aff, 0x1dc0...0x1dff: true
    case 0x591...0x5bd, 0x5bf, 0x5c1, 0x5c2, 0x5c4, 0x5c5, 0x5c7, 0x64b...0x65f, 0x670: true
    default: false
    }
  }

  /// Letters that Unicode does not decompose, though people type them without the stroke or tie.
  fileprivate var withoutStroke: String? {
    switch self {
    case "ø": "o"
    case "ł": "l"
    case "đ", "ð": "d"
    case "ħ": "h"
    case "ı": "i"
    case "æ": "ae"
    case "œ": "oe"
    default: nil
    }
  }
}
