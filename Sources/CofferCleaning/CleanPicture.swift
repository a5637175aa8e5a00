/// Copies a picture file without its position, and leaves its pixels as they are.
///
/// Makers hide positions in ever new places, so nothing here looks for one. Each format has a list of
/// what is needed to show and date a picture, and all else is left behind. Libraries for metadata work
/// the other way round: they pass on what they do not know, and leave old bytes where they were.
package enum CleanPicture {
  /// - Parameter taken: Such as `2020-01-31T10:00:00+01:00`, for a copy that would have no date.
  package static func copy(of file: ArraySlice<UInt8>, taken: String? = nil) throws -> [UInt8] {
    let exif = taken.map(EXIF.stating)
    if file.starts(with: JPEG.start) { return try JPEG.clean(file, taken: taken) }
    if file.starts(with: PNG.signature) { return try PNG.clean(file, spareEXIF: exif) }
    if file.has("RIFF"), file.has("WEBP", at: 8) { return try WebP.clean(file) }
    if file.has("GIF8") { return try GIF.clean(file) }
    if file.has("II*\0") || file.has("MM\0*") { return try TIFF.cleanFile(file) }
    if file.has("ftyp", at: 4) { return try HEIF.clean(file) }
    if file.has("JXL ", at: 4) { return try JPEGXL.clean(file, spareEXIF: exif) }
    if file.starts(with: JPEGXL.bareStart) { return Array(file) }
    if file.has("BM") { return try bitmap(file) }
    throw NotUnderstood()
  }

  /// A BMP has no metadata, unless it only wraps a JPEG or a PNG.
  private static func bitmap(_ file: ArraySlice<UInt8>) throws -> [UInt8] {
    let bytes = Bytes(file, isLittleEndian: true)
    let isWrapper =
      try bytes.number(at: 14, size: 4) >= 40 && bytes.number(at: 30, size: 4) > 3
    guard !isWrapper else { throw NotUnderstood() }
    return Array(try bytes.slice(at: 0, count: bytes.number(at: 2, size: 4)))
  }
}
