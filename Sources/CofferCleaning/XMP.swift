/// XMP is written anew, with the few properties that date a picture or say how to show it.
enum XMP {
  /// What may follow a packet, to fill its room.
  static let padding = UInt8(ascii: " ")

  private static let wanted: [(prefix: String, uri: String, names: String)] = [
    ("xmp", "http://ns.adobe.com/xap/1.0/", "CreateDate ModifyDate"),
    ("xap", "http://ns.adobe.com/xap/1.0/", "CreateDate ModifyDate"),
    ("exif", "http://ns.adobe.com/exif/1.0/", "DateTimeOriginal DateTimeDigitized"),
    ("photoshop", "http://ns.adobe.com/photoshop/1.0/", "DateCreated"),
    ("tiff", "http://ns.adobe.com/tiff/1.0/", "Orientation"),
    (
      "hdrgm", "http://ns.adobe.com/hdr-gain-map/1.0/",
      "Version BaseRenditionIsHDR GainMapMin GainMapMax Gamma OffsetSDR OffsetHDR HDRCapacityMin "
        + "HDRCapacityMax"
    ),
    ("HDRGainMap", "http://ns.apple.com/HDRGainMap/1.0/", "HDRGainMapVersion HDRGainMapHeadroom"),
    (
      "apdi", "http://ns.apple.com/pixeldatainfo/1.0/",
      "AuxiliaryImageType NativeFormat StoredFormat"
    ),
    (
      "GPano", "http://ns.google.com/photos/1.0/panorama/",
      "ProjectionType UsePanoramaViewer FullPanoWidthPixels FullPanoHeightPixels "
        + "CroppedAreaImageWidthPixels CroppedAreaImageHeightPixels CroppedAreaLeftPixels "
        + "CroppedAreaTopPixels"
    ),
  ]

  private static let rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  private static let valueLimit = 512

  static let empty = packet(attributes: "", elements: "")

  /// One that says only when a picture was taken.
  static func stating(_ taken: String) -> [UInt8] {
    clean(ArraySlice("exif:DateTimeOriginal='\(taken)'".utf8)) ?? empty
  }

  /// Nil if none of those is in it.
  static func clean(_ xmp: ArraySlice<UInt8>) -> [UInt8]? {
    let starts = properties(in: xmp)
    var (attributes, elements) = ("", "")
    for (prefix, uri, names) in wanted {
      var declaration = " xmlns:\(prefix)='\(uri)'"
      for name in names.split(separator: " ").map({ "\(prefix):\($0)" }) {
        let values = starts[name].map { words(in: xmp[$0...].prefix(valueLimit), of: name) } ?? []
        guard !values.isEmpty else { continue }
        attributes += declaration
        declaration = ""
        if values.count == 1 {
          attributes += " \(name)='\(values[0])'"
        } else {
          let list = values.map { "<rdf:li>\($0)</rdf:li>" }.joined()
          elements += "<\(name)><rdf:Seq>\(list)</rdf:Seq></\(name)>"
        }
      }
    }
    return attributes.isEmpty ? nil : packet(attributes: attributes, elements: elements)
  }

  private static func packet(attributes: String, elements: String) -> [UInt8] {
    let description = "<rdf:Description rdf:about=''\(attributes)>\(elements)</rdf:Description>"
    let all = "<rdf:RDF xmlns:rdf='\(rdf)'>\(description)</rdf:RDF>"
    return Array("<x:xmpmeta xmlns:x='adobe:ns:meta/'>\(all)</x:xmpmeta>".utf8)
  }

  /// Where the first attribute or element of each name in a wanted namespace has its `=` or `>`.
  private static func properties(in xmp: ArraySlice<UInt8>) -> [String: Int] {
    var found: [String: Int] = [:]
    var start = xmp.startIndex
    for index in xmp.indices where !isInWord(xmp[index]) {
      let name = xmp[start..<index]
      start = index + 1
      guard "=>".utf8.contains(xmp[index]), wanted.contains(where: { name.has($0.prefix) })
      else { continue }
      found.merge([String(decoding: name, as: UTF8.self): index]) { first, _ in first }
    }
    return found
  }

  /// A property's value, or those of its list. None if they are more than dates, numbers and words.
  private static func words(in rest: ArraySlice<UInt8>, of name: String) -> [String] {
    var texts: [ArraySlice<UInt8>] = []
    if rest.has("=") {
      texts = [rest.dropFirst(2).prefix { $0 != rest.dropFirst().first }]
    } else if let end = rest.indices.first(where: { rest[$0...].has("</\(name)>") }) {
      texts = rest[..<end].split(separator: UInt8(ascii: "<")).map {
        $0.drop { $0 != UInt8(ascii: ">") }.dropFirst().drop { $0 <= padding }
      }
    }
    guard texts.joined().allSatisfy({ isInWord($0) || $0 == padding }) else { return [] }
    return texts.filter { !$0.isEmpty }.map { String(decoding: $0, as: UTF8.self) }
  }

  private static func isInWord(_ byte: UInt8) -> Bool {
    switch Unicode.Scalar(byte) {
    case "0"..."9", "A"..."Z", "a"..."z", ":", ".", "+", "-": true
    default: false
    }
  }
}
