import CofferMedia

/// The chunks of a PNG that neither libvips nor Exiv2 reads.
struct PNGChunks {
  private let file: FileBytes

  /// Nil if it is no PNG.
  init?(of file: FileBytes) {
    guard file.bytes.starts(with: [0x89] + "PNG".utf8) else { return nil }
    self.file = file
  }

  /// Up to 256 bytes of the first chunk of a type, after the `prefix` that it has to start with.
  func content(of type: String, after prefix: String = "") -> [UInt8]? {
    var rest = file.bytes.dropFirst(8)
    while rest.count >= 12 {
      let size = rest.prefix(4).bigEndian
      let content = rest.dropFirst(8).prefix(size)
      if rest.dropFirst(4).starts(with: type.utf8), content.starts(with: prefix.utf8) {
        return Array(content.dropFirst(prefix.utf8.count).prefix(256))
      }
      rest = rest.dropFirst(12 + size)
    }
    return nil
  }

  var dating: Dating? {
    creationTime.map { Dating($0, from: .xmp) } ?? lastChange.map { Dating($0, from: .lastEdit) }
  }

  private var lastChange: CaptureTime? {
    guard let bytes = content(of: "tIME"), bytes.count == 7 else { return nil }
    let numbers = [bytes.prefix(2).bigEndian] + bytes.dropFirst(2).map { Int($0) }
    return CaptureTime(inTag: numbers.map { String($0) }.joined(separator: ":"), zone: "Z")
  }

  /// In numbers, or as in `Tue, 21 May 2019 10:45:52 +0200`, which the standard suggests.
  private var creationTime: CaptureTime? {
    guard let bytes = content(of: "tEXt", after: "Creation Time\0") else { return nil }
    let text = String(decoding: bytes, as: UTF8.self)
    let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(separator: " ")
    let words = Array(text.split(separator: " ").drop { Int($0) == nil })
    guard words.count >= 4, let month = months.firstIndex(of: words[1]) else {
      return CaptureTime(inTag: text)
    }
    let after = words.dropFirst(4).first ?? ""
    let time = CaptureTime(
      inTag: "\(words[2]):\(month + 1):\(words[0]) \(words[3])",
      zone: after == "GMT" ? "Z" : String(after))
    // GNOME writes as the person's language does.
    let isTwelve = words[3].hasPrefix("12")
    if after == "PM" && !isTwelve { return time?.adding(seconds: 12 * 3600) }
    if after == "AM" && isTwelve { return time?.adding(seconds: -12 * 3600) }
    return time
  }
}
