/// One of the things that a HEIC or an AVIF holds (ISO 14496-12, 8.11).
struct HEIFItem {
  let type: String
  /// Where in the file its bytes are.
  let extents: [Range<Int>]

  /// - Parameter meta: The boxes in the `meta` box.
  static func all(in meta: [Box], of file: Bytes) throws -> [HEIFItem] {
    func body(_ name: String) -> Range<Int>? { meta.first { $0.name == name }?.body }
    guard let information = body("iinf"), let locations = body("iloc") else {
      throw NotUnderstood()
    }
    let types = try types(in: information, of: file)
    var offset = locations.lowerBound
    func take(_ size: Int) throws -> Int {
      offset += size
      guard offset <= locations.upperBound else { throw NotUnderstood() }
      return try file.number(at: offset - size, size: size)
    }
    let (version, sizes) = (try take(4) >> 24, try take(2))
    let (offsetSize, lengthSize, baseSize) = (sizes >> 12, sizes >> 8 & 15, sizes >> 4 & 15)
    guard version <= 2, lengthSize > 0 else { throw NotUnderstood() }
    var items: [HEIFItem] = []
    for _ in 0..<(try take(version < 2 ? 2 : 4)) {
      let id = try take(version < 2 ? 2 : 4)
      // Its offsets count from the start of the file, or from that of `idat`.
      let origins = [0, body("idat")?.lowerBound]
      let method = version == 0 ? 0 : try take(2) & 15
      guard method < 2, let origin = origins[method], try take(2) == 0 else {
        throw NotUnderstood()
      }
      let base = try origin + take(baseSize)
      let extents = try (0..<take(2)).map { _ in
        _ = try take(version == 0 ? 0 : sizes & 15)
        let start = try base + take(offsetSize)
        return try start..<start + take(lengthSize)
      }
      items.append(HEIFItem(type: types[id] ?? "", extents: extents))
    }
    return items
  }

  private static func types(in information: Range<Int>, of file: Bytes) throws -> [Int: String] {
    let header = try file.number(at: information.lowerBound, size: 1) == 0 ? 6 : 8
    var types: [Int: String] = [:]
    for entry in Box.all(in: information.dropFirst(header), of: file) {
      let start = entry.body.lowerBound
      let idSize = try file.number(at: start, size: 1) == 2 ? 2 : 4
      types[try file.number(at: start + 4, size: idSize)] = try file.name(at: start + 6 + idSize)
    }
    return types
  }
}
