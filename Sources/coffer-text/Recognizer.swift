internal import CText
import CofferMedia
import CofferWorker

/// Tesseract, with its languages loaded. It lasts as long as the process.
struct Recognizer {
  /// Each language makes reading slower.
  private static let mostLanguages = 6
  /// In percent. Leaves and gravel give words too, but few that are as sure as this.
  private static let leastConfidence = 60
  /// A line counts only if one word of three letters or more is this sure.
  private static let anchorConfidence = 80
  /// Of the processor, for one picture or page.
  private static let seconds: Int32 = 40

  private let engine: OpaquePointer

  /// It reads files, and so comes before the sandbox.
  init() throws {
    // These two find a page's direction and its equations.
    let installed = Self.names(in: coffer_ocr_languages()).filter { $0 != "osd" && $0 != "equ" }
    let preferred: [String] = Self.names(in: coffer_locale_languages()) + ["eng"]
    func rank(_ language: String) -> Int {
      preferred.firstIndex { language.hasPrefix($0) } ?? preferred.count
    }
    let chosen = installed.sorted { (rank($0), $0) < (rank($1), $1) }.prefix(Self.mostLanguages)
    guard !chosen.isEmpty, let engine = coffer_ocr_start(chosen.joined(separator: "+")) else {
      throw Refusal()
    }
    self.engine = engine
  }

  private static func names(in list: UnsafeMutablePointer<CChar>?) -> [String] {
    String(taking: list).split(separator: " ").map(String.init)
  }

  /// The words that it is sure of.
  func text(in image: Image) -> String {
    let rows = String(taking: coffer_ocr_read(engine, image.pixels, Self.seconds))
      .split(separator: "\n", omittingEmptySubsequences: false)
    return rows.split(whereSeparator: \.isEmpty).flatMap(Self.sureWords).joined(separator: " ")
  }

  private static func sureWords(of line: ArraySlice<Substring>) -> [String] {
    let words = line.map { row in
      (confidence: Int(row.prefix { $0 != " " }) ?? 0, text: row.drop { $0 != " " }.dropFirst())
    }
    let isText = words.contains {
      $0.confidence >= anchorConfidence
        && $0.text.filter { $0.isLetter || $0.isNumber }.utf8.count >= 3
    }
    guard isText else { return [] }
    // Chinese and Japanese come in pieces, though they are written and searched without spaces.
    var joined: [String] = []
    for (confidence, text) in words where confidence >= leastConfidence {
      if joined.last?.last?.isUnspaced == true, text.first?.isUnspaced == true {
        joined[joined.count - 1] += text
      } else {
        joined.append(String(text))
      }
    }
    return joined
  }
}

extension Character {
  /// Whether it is an ideograph, or kana.
  fileprivate var isUnspaced: Bool {
    unicodeScalars.contains { $0.properties.isIdeographic || (0x3040...0x30ff).contains($0.value) }
  }
}
