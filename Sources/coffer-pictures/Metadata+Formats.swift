internal import CHeif
internal import CJXL

extension Metadata {
  /// Exiv2 misses the metadata of some HEICs, and version 0.27 the compressed boxes of JPEG XL.
  func addWhatExiv2Misses(in file: FileBytes, by decoder: Decoder, header: Image?) {
    func box(_ type: String) -> [UInt8] {
      FileBytes { coffer_jxl_box(file.bytes.baseAddress, file.bytes.count, type, &$0) }?.array ?? []
    }
    // The box starts with an offset, which is zero unless a name follows.
    if decoder == .jpegXL { add(exif: Array(box("Exif").dropFirst(4)), xmp: box("xml ")) }
    if decoder == .heif {
      let packet = FileBytes { coffer_heif_xmp(file.bytes.baseAddress, file.bytes.count, &$0) }
      add(xmp: packet?.array ?? [])
    }
    add(exif: header?.exif ?? [], xmp: header?.xmp ?? [])
  }

  /// Whether a file that is built like a TIFF holds a sensor's values.
  ///
  /// - Parameter sensor: What LibRaw makes of it. That takes some plain TIFFs from cameras and
  ///   scanners for raw, and does not know the raw files of every new camera.
  func tellsOfRaw(sensor: Size?) -> Bool {
    // These are a mosaic of colours, and linear values.
    let rawKinds = [32803, 34892]
    let kinds = ["Image", "SubImage1", "SubImage2", "SubImage3"].map {
      number("Exif.\($0).PhotometricInterpretation")
    }
    if self["Exif.Image.DNGVersion"] != nil || kinds.contains(where: { rawKinds.contains($0 ?? 0) })
    {
      return true
    }
    guard let sensor else { return false }
    let isAllThere = number("Exif.Image.ImageWidth") ?? 0 >= sensor.width
    return !(kinds[0] != nil && isAllThere)
  }
}
