import CofferSystem

/// Pictures and PDFs that say something.
extension Studio {
  /// A grey picture, 1200 by 400, of a line of black letters.
  ///
  /// - Parameter turn: As vips names it.
  package func sign(_ line: String, type: String = "jpg", turn: String = "d0") throws -> [UInt8] {
    try run(
      "vips text a.v '\(line)' --dpi 240; vips embed a.v b.v 50 150 1200 400; vips invert b.v c.v; "
        + "vips rot c.v out.\(type) \(turn); cat out.\(type)", on: nil)
  }

  /// A page with a line in a font that it does not enclose, and then any scanned one.
  ///
  /// - Parameter scan: A JPEG from ``sign(_:type:turn:)``.
  package static func pdf(_ line: String, scan: [UInt8]? = nil) -> [UInt8] {
    func stream(_ bytes: [UInt8], _ keys: String = "") -> [UInt8] {
      Array("<</Length \(bytes.count)\(keys)>>stream\n".utf8) + bytes + Array("\nendstream".utf8)
    }
    let page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]"
    let image = "/Subtype/Image/Width 1200/Height 400/ColorSpace/DeviceGray/BitsPerComponent 8"
    let texts = [
      "<</Type/Catalog/Pages 2 0 R>>",
      "<</Type/Pages\(scan == nil ? "/Count 1/Kids[3 0 R]" : "/Count 2/Kids[3 0 R 4 0 R]")>>",
      page
        + "/Contents 5 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
      page + "/Contents 6 0 R/Resources<</XObject<</I 7 0 R>>>>>>",
    ]
    let streams = [
      stream(Array("BT /F 12 Tf 20 100 Td (\(line)) Tj ET".utf8)),
      stream(Array("600 0 0 200 0 0 cm /I Do".utf8)),
      stream(scan ?? [], image + "/Filter/DCTDecode"),
    ]
    var (file, table) = (Array("%PDF-1.4\n".utf8), "xref\n0 8\n0000000000 65535 f \n")
    for (index, object) in (texts.map { Array($0.utf8) } + streams).enumerated() {
      table += "\(String(10_000_000_000 + file.count).dropFirst()) 00000 n \n"
      file += Array("\(index + 1) 0 obj\n".utf8) + object + Array("\nendobj\n".utf8)
    }
    table += "trailer<</Size 8/Root 1 0 R>>\nstartxref\n\(file.count)\n%%EOF\n"
    return file + Array(table.utf8)
  }
}
