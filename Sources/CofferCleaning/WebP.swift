/// A WebP's chunks.
enum WebP {
  private static let harmless: Set = ["VP8X", "VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP"]
  private static let flags: [String: UInt8] = ["EXIF": 8, "XMP ": 4]

  static func clean(_ file: ArraySlice<UInt8>) throws -> [UInt8] {
    let bytes = Bytes(file, isLittleEndian: true)
    let end = min(bytes.count, try 8 + bytes.number(at: 4, size: 4))
    var (chunks, offset, present) = ([UInt8](), 12, UInt8(0))
    while offset < end {
      let (name, size) = (try bytes.name(at: offset), try bytes.number(at: offset + 4, size: 4))
      if let kept = keep(name, try bytes.slice(at: offset + 8, count: size)) {
        chunks += Array(name.utf8) + littleEndian(kept.count, size: 4) + kept
        if !kept.count.isMultiple(of: 2) { chunks.append(0) }
        present |= flags[name] ?? 0
      }
      offset += 8 + size + size % 2
    }
    // The first chunk says which metadata follows.
    if chunks[...].has("VP8X"), chunks.count > 8 { chunks[8] = chunks[8] & ~12 | present }
    return Array("RIFF".utf8) + littleEndian(chunks.count + 4, size: 4) + "WEBP".utf8 + chunks
  }

  private static func keep(_ name: String, _ body: ArraySlice<UInt8>) -> [UInt8]? {
    switch name {
    case "EXIF": EXIF.clean(body).map { (body.has(EXIF.label) ? Array(EXIF.label.utf8) : []) + $0 }
    case "XMP ": XMP.clean(body)
    default: harmless.contains(name) ? Array(body) : nil
    }
  }
}
