import CofferKit
import CofferSystem

/// What may be kept of a file that is not Unicode. Windows-1252 is a guess, which nothing in such a
/// file can confirm.
enum GuessedText {
  static let warning =
    "It is not Unicode, so it was read as Windows-1252. No secret in it has letters beyond ASCII. If others look wrong, save it as UTF-8."

  /// Throws if a secret depends on the guess, or if the text is plainly in another script.
  static func check(_ versions: some Sequence<IncomingItem.Version>) throws {
    for version in versions {
      let secrets = version.fields.filter { $0.name != "notes" }.map(\.value)
      let texts =
        [version.title.text, version.username] + version.fields.map { $0.value[...].text }
      guard secrets.joined().allSatisfy({ $0 < 0x80 }), !texts.contains(where: isOtherScript) else {
        throw CofferError(
          .invalid,
          "It is not Unicode, and a guess at its encoding could alter what is in it. Save it as UTF-8 (in Excel, 'CSV UTF-8'), or convert it, as in 'iconv -f windows-1251 -t utf-8 FILE | coffer import -'."
        )
      }
    }
  }

  /// Western languages seldom have three characters beyond ASCII in a row.
  private static func isOtherScript(_ text: String) -> Bool {
    text.unicodeScalars.split(whereSeparator: \.isASCII).contains { $0.count >= 3 }
  }
}
