internal import CText
import CofferMedia
import CofferWorker

/// A PDF in memory, as Poppler reads it.
final class Document {
  /// A page with fewer bytes of text may be a scan that bears a stamp or a number.
  private static let leastText = 64

  private let pdf: OpaquePointer

  /// - Parameter file: It must outlast the document.
  init(_ file: UnsafeMutableRawBufferPointer) throws {
    guard let pdf = coffer_pdf_open(file.baseAddress, file.count) else { throw Refusal() }
    self.pdf = pdf
  }

  deinit { coffer_pdf_close(pdf) }

  func read(into list: inout WordList, with recognizer: Recognizer) throws {
    var scansLeft = TextJob.scanLimit
    for page in 0..<max(0, min(coffer_pdf_pages(pdf), Int32(TextJob.pageLimit))) {
      let text = String(taking: coffer_pdf_text(pdf, page))
      try list.add(text)
      guard text.utf8.count < Self.leastText, scansLeft > 0,
        let pixels = coffer_pdf_draw(pdf, page, Int32(TextJob.pixels))
      else { continue }
      scansLeft -= 1
      try list.add(recognizer.text(in: Image(taking: pixels)))
    }
  }
}
