/// A HEIC or an AVIF. Its items are found by their offsets, so all that stays keeps its place.
struct HEIF {
  private static let pictures: Set = ["hvc1", "av01", "avc1", "grid", "iovl", "iden", "tmap"]
  private static let structure: Set = ["hdlr", "dinf", "pitm", "iinf", "iref", "iloc", "grpl"]
  /// The properties that hold free text, or whatever a maker likes.
  private static let unwantedProperties: Set = ["udes", "altt", "uuid", "free", "skip"]

  private let source: Bytes
  private var stencil: Stencil

  /// A sequence of pictures is refused, and so is Canon's raw format: both have a film's boxes.
  static func clean(_ file: ArraySlice<UInt8>) throws -> [UInt8] {
    let source = Bytes(file)
    let boxes = Box.all(in: 0..<source.count, of: source)
    guard let meta = boxes.first(where: { $0.name == "meta" }),
      !boxes.contains(where: { $0.name == "moov" })
    else { throw NotUnderstood() }
    let inMeta = Box.all(in: meta.body.dropFirst(4), of: source)
    let items = try HEIFItem.all(in: inMeta, of: source)
    let end = items.flatMap(\.extents).reduce(meta.body.upperBound) { max($0, $1.upperBound) }

    var heif = HEIF(source: source, stencil: Stencil(over: source))
    for box in boxes where box.start < end {
      switch box.name {
      case "ftyp": try heif.keep(box)
      case "mdat": try heif.empty(box)
      case "meta" where box.start == meta.start:
        try heif.empty(box)
        try heif.copy(inMeta)
      default: try heif.free(box)
      }
    }
    for item in items { try heif.copy(item) }
    return heif.stencil.result
  }

  private mutating func copy(_ inMeta: [Box]) throws {
    for box in inMeta {
      if Self.structure.contains(box.name) {
        try keep(box)
      } else if box.name == "idat" {
        try empty(box)
      } else if box.name == "iprp" {
        try empty(box)
        for part in Box.all(in: box.body, of: source) { try copy(properties: part) }
      } else {
        try free(box)
      }
    }
  }

  private mutating func copy(properties box: Box) throws {
    guard box.name == "ipco" else { return try box.name == "ipma" ? keep(box) : free(box) }
    try empty(box)
    for property in Box.all(in: box.body, of: source) {
      try Self.unwantedProperties.contains(property.name) ? free(property) : keep(property)
    }
  }

  private mutating func copy(_ item: HEIFItem) throws {
    if Self.pictures.contains(item.type) {
      for extent in item.extents { try stencil.keep(at: extent.lowerBound, count: extent.count) }
    } else if ["Exif", "mime"].contains(item.type), let extent = item.extents.first {
      guard item.extents.count == 1 else { throw NotUnderstood() }
      let (start, room) = (extent.lowerBound, extent.count)
      let old = try source.slice(at: start, count: room)
      if item.type == "Exif" {
        try stencil.replace(at: start, room: room, with: EXIF.cleanWithOffset(old) ?? [])
      } else {
        let xmp = [XMP.clean(old), XMP.empty].compactMap(\.self).first { $0.count <= room }
        try stencil.replace(at: start, room: room, with: xmp ?? [], padding: XMP.padding)
      }
    }
  }

  private mutating func keep(_ box: Box) throws { try stencil.keep(at: box.start, count: box.size) }

  /// Keeps its header and its size, with zeros inside.
  private mutating func empty(_ box: Box) throws {
    let header = try source.slice(at: box.start, count: box.size - box.body.count)
    try stencil.put(header, at: box.start)
    if !box.body.isEmpty { try stencil.put([0], at: box.body.upperBound - 1) }
  }

  /// The same, under the name of a box that means nothing.
  private mutating func free(_ box: Box) throws {
    try empty(box)
    try stencil.put(ArraySlice("free".utf8), at: box.start + 4)
  }
}
