/// A JPEG's segments. What follows its end is left behind, such as a motion photo's film or Samsung's
/// trailer, but for the further pictures that it lists, such as an HDR gain map.
enum JPEG {
  static let start: [UInt8] = [0xff, 0xd8, 0xff]

  private static let xmpLabel = "http://ns.adobe.com/xap/1.0/\0"
  private static let (app0, app1, app2, app14): (UInt8, UInt8, UInt8, UInt8) = (
    0xe0, 0xe1, 0xe2, 0xee
  )
  private static let (startOfScan, endOfImage): (UInt8, UInt8) = (0xda, 0xd9)

  /// One picture, and its list of others.
  private struct Picture {
    var bytes: [UInt8] = [0xff, 0xd8]
    var exif: [UInt8]?
    var hasXMP = false
    /// Where in `bytes` its EXIF ends.
    var endOfEXIF = 2
    /// The index as it was, and where in `bytes` a new one belongs.
    var index: (old: ArraySlice<UInt8>, place: Int)?
  }

  static func clean(_ file: ArraySlice<UInt8>, taken: String? = nil) throws -> [UInt8] {
    var first = try picture(in: file)
    if let taken { date(&first, taken) }
    guard let (old, place) = first.index, let listed = try? MultiPicture(index: old, in: file)
    else { return first.bytes }
    let others = listed.others.compactMap { other in
      (try? picture(in: other.bytes)).map { (kind: other.kind, bytes: $0.bytes) }
    }
    guard !others.isEmpty else { return first.bytes }
    let index = listed.index(
      at: place, ofFirst: first.bytes.count, others: others.map { ($0.kind, $0.bytes.count) })
    first.bytes.insert(contentsOf: segment(app2, index), at: place)
    return first.bytes + others.flatMap(\.bytes)
  }

  /// Its date may have been in IPTC, or beside its position.
  private static func date(_ picture: inout Picture, _ taken: String) {
    let added: [UInt8]
    if let exif = picture.exif {
      guard !picture.hasXMP, exif.firstRange(of: EXIF.time(taken)) == nil else { return }
      added = segment(app1, xmpLabel.utf8 + XMP.stating(taken))
    } else {
      added = segment(app1, EXIF.label.utf8 + EXIF.stating(taken))
    }
    picture.bytes.insert(contentsOf: added, at: picture.endOfEXIF)
    if let place = picture.index?.place, place >= picture.endOfEXIF {
      picture.index?.place += added.count
    }
  }

  /// Up to the first picture's end.
  static func cleanFrame(_ file: ArraySlice<UInt8>) throws -> (
    clean: [UInt8], rest: ArraySlice<UInt8>
  ) {
    var rest = file
    return (try picture(takenFrom: &rest).bytes, rest)
  }

  private static func picture(in file: ArraySlice<UInt8>) throws -> Picture {
    var rest = file
    return try picture(takenFrom: &rest)
  }

  private static func picture(takenFrom rest: inout ArraySlice<UInt8>) throws -> Picture {
    guard rest.starts(with: start) else { throw NotUnderstood() }
    rest = rest.dropFirst(2)
    var picture = Picture()
    // One that was cut short has no end.
    while !rest.isEmpty {
      guard rest.first == 0xff else { throw NotUnderstood() }
      rest = rest.drop { $0 == 0xff }
      guard let marker = rest.popFirst(), marker != endOfImage else { break }
      let size = try Bytes(rest).number(at: 0, size: 2)
      let body = try Bytes(rest).slice(at: 2, count: size - 2)
      rest = rest.dropFirst(size)
      if let kept = try keep(marker, body, for: &picture) { picture.bytes += segment(marker, kept) }
      if marker == startOfScan {
        let end = endOfScan(in: rest)
        picture.bytes += rest[..<end]
        rest = rest[end...]
      }
    }
    picture.bytes += [0xff, endOfImage]
    return picture
  }

  /// What stays of a segment.
  private static func keep(_ marker: UInt8, _ body: ArraySlice<UInt8>, for picture: inout Picture)
    throws -> [UInt8]?
  {
    switch marker {
    // Frames, tables and scans.
    case 0xc0...0xcf, 0xda...0xdf: return Array(body)
    // Without its thumbnail.
    case app0 where body.has("JFIF\0"): return body.prefix(12) + [0, 0]
    // How a film's frame is interlaced.
    case app0 where body.has("AVI1"): return Array(body.prefix(14))
    case app1 where body.has("Exif\0"):
      guard let exif = EXIF.clean(body.dropFirst(6)) else { return nil }
      (picture.exif, picture.endOfEXIF) = (exif, picture.bytes.count + 10 + exif.count)
      return EXIF.label.utf8 + exif
    case app1:
      guard let xmp = body.after(xmpLabel).flatMap(XMP.clean) else { return nil }
      picture.hasXMP = true
      return xmpLabel.utf8 + xmp
    case app2 where body.has("ICC_PROFILE\0") || body.has("urn:iso:std:iso:ts:21496:-1\0"):
      return Array(body)
    case app2 where body.has(MultiPicture.label):
      picture.index = (body.dropFirst(4), picture.bytes.count)
      return nil
    // Which colours the channels stand for.
    case app14 where body.has("Adobe"): return Array(body.prefix(12))
    // A film's frame with a narrow range of levels.
    case 0xfe where body.elementsEqual("CS=ITU601\0".utf8): return Array(body)
    // Every other maker's segment, and comments.
    case 0xe0...0xef, 0xfe: return nil
    default: throw NotUnderstood()
    }
  }

  /// Within a scan, 0xff is followed by zero or by the number of a restart.
  private static func endOfScan(in bytes: ArraySlice<UInt8>) -> Int {
    var rest = bytes
    while let index = rest.firstIndex(of: 0xff), index + 1 < rest.endIndex {
      let next = rest[index + 1]
      guard next == 0 || next == 0xff || (0xd0...0xd7).contains(next) else { return index }
      rest = rest[(index + 1)...]
    }
    return bytes.endIndex
  }

  private static func segment(_ marker: UInt8, _ body: [UInt8]) -> [UInt8] {
    [0xff, marker] + bigEndian(body.count + 2, size: 2) + body
  }
}
