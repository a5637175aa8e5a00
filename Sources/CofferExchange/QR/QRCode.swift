internal import CQREncode
import CofferModel

private let libqrencode = coffer_load_qrencode()

/// A QR code, as libqrencode draws it.
package struct QRCode {
  private static let margin = 4

  private let width: Int
  private let isDark: [Bool]

  package init(_ text: String) throws {
    let bytes = Array(text.utf8)
    // Sound: the library copies the bytes, and returns `width` squared of its own, one for each mark.
    guard
      let code = unsafe libqrencode.QRcode_encodeData(
        Int32(clamping: bytes.count), bytes, 0, QR_ECLEVEL_L)
    else { throw CofferError(.invalid, "That is too long for a QR code. Shorten its names.") }
    defer { unsafe libqrencode.QRcode_free(code) }
    width = Int(unsafe code.pointee.width)
    isDark = (0..<width * width).map { unsafe code.pointee.data[$0] & 1 == 1 }
  }

  /// Two rows of marks to a line. The blocks are the light ones, as suits light text on dark.
  package var lines: [String] {
    func isLight(_ x: Int, _ y: Int) -> Bool {
      !((0..<width).contains(x) && (0..<width).contains(y) && isDark[y * width + x])
    }
    let span = -Self.margin..<width + Self.margin
    return stride(from: span.lowerBound, to: span.upperBound, by: 2).map { y in
      span.map { x in
        isLight(x, y) ? (isLight(x, y + 1) ? "█" : "▀") : (isLight(x, y + 1) ? "▄" : " ")
      }.joined()
    }
  }
}
