/// The directories of a TIFF, a DNG or EXIF. Each is written again in its place with fewer entries.
struct TIFF {
  private struct Entry {
    let tag: Int
    /// Its twelve bytes.
    let bytes: ArraySlice<UInt8>
    let unit: Int
    /// Where its value is.
    let offset: Int
    let size: Int
  }

  private enum Directory { case image, exif, interoperability, apple }

  private static let unitOfType = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4]
  private static let jpegCompressions = [6, 7, 34892]
  /// A sensor's mosaic, and its values after demosaicing.
  private static let rawInterpretations = [32803, 34892]
  private static let depthLimit = 4

  private let source: Bytes
  private let hasPixels: Bool
  private var stencil: Stencil
  private var isDNG = false

  private init(_ bytes: ArraySlice<UInt8>, isLittleEndian: Bool, hasPixels: Bool) {
    source = Bytes(bytes, isLittleEndian: isLittleEndian)
    stencil = Stencil(over: source)
    self.hasPixels = hasPixels
  }

  /// Every page of a file. A maker's own raw format is refused: it cannot be developed without the
  /// maker's notes, and those can name a place.
  static func cleanFile(_ file: ArraySlice<UInt8>) throws -> [UInt8] {
    guard !file.has("CR", at: 8) else { throw NotUnderstood() }
    return try clean(file, hasPixels: true)
  }

  /// The first directory alone. The second is that of a thumbnail.
  static func cleanMetadata(_ exif: ArraySlice<UInt8>) throws -> [UInt8] {
    try clean(exif, hasPixels: false)
  }

  private static func clean(_ bytes: ArraySlice<UInt8>, hasPixels: Bool) throws -> [UInt8] {
    guard bytes.has("II*\0") || bytes.has("MM\0*") else { throw NotUnderstood() }
    var tiff = TIFF(bytes, isLittleEndian: bytes.has("II"), hasPixels: hasPixels)
    try tiff.stencil.keep(at: 0, count: 8)
    var next = try tiff.source.number(at: 4, size: 4)
    tiff.isDNG = try tiff.entries(at: next).contains { $0.tag == TIFFTag.dngVersion }
    // A chain that loops uses up the stencil's allowance.
    while next != 0 { next = try tiff.copy(.image, at: next, depth: 0) }
    return tiff.stencil.result
  }

  /// Apple's maker note has 14 bytes and then a directory, whose offsets count from the note's start.
  private static func cleanAppleNote(_ note: ArraySlice<UInt8>) -> [UInt8]? {
    guard note.has("Apple iOS\0"), note.has("MM", at: 12) else { return nil }
    var tiff = TIFF(note, isLittleEndian: false, hasPixels: false)
    guard (try? tiff.stencil.keep(at: 0, count: 14)) != nil,
      (try? tiff.copy(.apple, at: 14, depth: 0)) != nil
    else { return nil }
    return tiff.stencil.result
  }

  /// Returns where the next page's directory is, or zero.
  @discardableResult
  private mutating func copy(_ directory: Directory, at offset: Int, depth: Int) throws -> Int {
    guard depth <= Self.depthLimit, offset >= 8 else { throw NotUnderstood() }
    let count = try source.number(at: offset, size: 2)
    try stencil.spend(12 * count)
    let all = try entries(at: offset)
    var kept: [Entry] = []
    for entry in all where try copy(entry, of: directory, depth: depth) { kept.append(entry) }
    var next = 0
    if hasPixels, directory == .image {
      kept += try copyPixels(of: all)
      if depth == 0 { next = try source.number(at: offset + 2 + 12 * count, size: 4) }
    }
    let encode = source.isLittleEndian ? littleEndian : bigEndian
    let table = kept.sorted { $0.tag < $1.tag }.flatMap(\.bytes)
    try stencil.put((encode(kept.count, 2) + table + encode(next, 4))[...], at: offset)
    return next
  }

  /// Lets an entry's value through if it is wanted, and says whether it was.
  private mutating func copy(_ entry: Entry, of directory: Directory, depth: Int) throws -> Bool {
    let value = try source.slice(at: entry.offset, count: entry.size)
    switch (directory, entry.tag) {
    case (.image, TIFFTag.exif), (.exif, TIFFTag.interoperability):
      guard entry.size == 4, let place = try numbers(in: entry).first,
        (try? entries(at: place)) != nil, place >= 8
      else { return false }
      try copy(directory == .image ? .exif : .interoperability, at: place, depth: depth + 1)
    case (.image, TIFFTag.subdirectories) where hasPixels:
      guard isDNG else { throw NotUnderstood() }
      for place in try numbers(in: entry) { try copy(.image, at: place, depth: depth + 1) }
      try keepValue(of: entry)
    case (.image, TIFFTag.xmp):
      try stencil.spend(entry.size)
      guard let xmp = XMP.clean(value), xmp.count <= entry.size else { return false }
      try stencil.replace(at: entry.offset, room: entry.size, with: xmp, padding: XMP.padding)
    case (.exif, TIFFTag.makerNote):
      guard let note = Self.cleanAppleNote(value) else { return false }
      try stencil.replace(at: entry.offset, room: entry.size, with: note)
    case (.apple, let tag) where TIFFTag.ofApple.contains(tag),
      (.interoperability, let tag) where tag <= 2,
      (.image, let tag) where TIFFTag.isHarmless(tag),
      (.exif, let tag) where TIFFTag.isHarmless(tag):
      try keepValue(of: entry)
    default: return false
    }
    return true
  }

  /// Returns the entries that say where they are.
  private mutating func copyPixels(of entries: [Entry]) throws -> [Entry] {
    func values(_ tag: Int?) throws -> [Int] {
      try entries.first { $0.tag == tag }.map(numbers) ?? []
    }
    let isRaw = try values(TIFFTag.interpretation).contains(where: Self.rawInterpretations.contains)
    let isJPEG = try values(TIFFTag.compression).contains(where: Self.jpegCompressions.contains)
    let places = entries.filter { TIFFTag.pixelPlaces[$0.tag] != nil }
    guard isDNG || !isRaw, places.count == 1 else { throw NotUnderstood() }
    try keepValue(of: places[0])
    let sizes = try values(TIFFTag.pixelPlaces[places[0].tag])
    for (offset, size) in zip(try numbers(in: places[0]), sizes) {
      let part = try source.slice(at: offset, count: size)
      // A preview can be a whole JPEG file, with metadata of its own.
      let clean = isJPEG && size > 0 ? try JPEG.clean(part) : Array(part)
      try stencil.replace(at: offset, room: size, with: clean)
    }
    return places
  }

  private mutating func keepValue(of entry: Entry) throws {
    if entry.size > 4 { try stencil.keep(at: entry.offset, count: entry.size) }
  }

  /// Those of an unknown type, or whose values lie outside the file, are passed over.
  private func entries(at offset: Int) throws -> [Entry] {
    try (0..<source.number(at: offset, size: 2)).compactMap { index in
      let start = offset + 2 + 12 * index
      let type = try source.number(at: start + 2, size: 2)
      guard (1..<Self.unitOfType.count).contains(type) else { return nil }
      let size = try Self.unitOfType[type] * source.number(at: start + 4, size: 4)
      let place = size <= 4 ? start + 8 : try source.number(at: start + 8, size: 4)
      guard place + size <= source.count else { return nil }
      return Entry(
        tag: try source.number(at: start, size: 2), bytes: try source.slice(at: start, count: 12),
        unit: Self.unitOfType[type], offset: place, size: size)
    }
  }

  private func numbers(in entry: Entry) throws -> [Int] {
    try stride(from: entry.offset, to: entry.offset + entry.size, by: entry.unit).map {
      try source.number(at: $0, size: entry.unit)
    }
  }
}
