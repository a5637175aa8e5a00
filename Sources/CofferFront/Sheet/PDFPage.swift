import CofferSystem

/// One page of Latin-1 text and boxes, in the fonts that every PDF reader has. It is as wide as A4
/// and as high as US Letter, so that it prints whole on both. Places are in points from the bottom left.
struct PDFPage {
  enum Font: String, CaseIterable {
    case plain = "Helvetica"
    case bold = "Helvetica-Bold"
    case fixed = "Courier"
  }

  private var drawing = ""

  mutating func text(
    _ text: String, _ font: Font = .plain, size: Int = 11, at place: (x: Int, y: Int)
  ) {
    // In hexadecimal, no character can end the string.
    let bytes = text.unicodeScalars.map {
      $0.isASCII || (0xa0...0xff).contains($0.value) ? UInt8($0.value) : UInt8(ascii: "?")
    }
    drawing += "BT /\(font.rawValue) \(size) Tf \(place.x) \(place.y) Td <\(bytes.hex)> Tj ET\n"
  }

  mutating func box(x: Int, y: Int, width: Int, height: Int) {
    drawing += "0.6 G \(x) \(y) \(width) \(height) re S\n"
  }

  var document: [UInt8] {
    let fonts = Font.allCases.map {
      "/\($0.rawValue) << /Type /Font /Subtype /Type1 /BaseFont /\($0.rawValue) /Encoding /WinAnsiEncoding >>"
    }
    let objects = [
      "<< /Type /Catalog /Pages 2 0 R >>",
      "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
      "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 792] /Contents 4 0 R /Resources << /Font << \(fonts.joined(separator: " ")) >> >> >>",
      "<< /Length \(drawing.utf8.count) >>\nstream\n\(drawing)\nendstream",
    ]
    var file = "%PDF-1.4\n"
    var index = "xref\n0 \(objects.count + 1)\n0000000000 65535 f \n"
    for (number, object) in objects.enumerated() {
      index += ("0000000000\(file.utf8.count)").suffix(10) + " 00000 n \n"
      file += "\(number + 1) 0 obj\n\(object)\nendobj\n"
    }
    let trailer =
      "trailer\n<< /Size \(objects.count + 1) /Root 1 0 R >>\nstartxref\n\(file.utf8.count)\n%%EOF\n"
    return Array((file + index + trailer).utf8)
  }
}
