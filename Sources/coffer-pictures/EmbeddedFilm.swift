import Glibc

/// The film of a motion photo.
///
/// Google, Samsung and others each say in their own way where it is, and editors drop what they say.
/// But all of them append a whole MP4, so it is found by its boxes.
enum EmbeddedFilm {
  /// Of several, the largest.
  static func range(in file: UnsafeRawBufferPointer) -> Range<Int>? {
    var best: Range<Int>?
    // A HEIC starts with such a box itself.
    var next = 8
    while let start = firstBox(in: file, from: next) {
      let (end, isFilm) = walk(file, from: start)
      if isFilm && end - start > best?.count ?? 0 { best = start..<end }
      next = max(end, start + 1)
    }
    return best
  }

  /// The next place where the box `ftyp` may start.
  private static func firstBox(in file: UnsafeRawBufferPointer, from offset: Int) -> Int? {
    guard let base = file.baseAddress else { return nil }
    var place = offset + 4
    // This is several times as fast as `memmem`.
    while place + 4 <= file.count, let found = memchr(base + place, 0x66, file.count - 3 - place) {
      place = UnsafeRawPointer(found) - base
      if memcmp(found, "ftyp", 4) == 0 { return place - 4 }
      place += 1
    }
    return nil
  }

  /// Follows the boxes to the end of the last that a player needs.
  private static func walk(_ file: UnsafeRawBufferPointer, from start: Int) -> (
    end: Int, isFilm: Bool
  ) {
    var (place, end) = (start, start)
    var (hasIndex, hasFrames) = (false, false)
    while place + 8 <= file.count {
      let name = file[place + 4..<place + 8]
      let type = String(decoding: name, as: UTF8.self)
      var size = file[place..<place + 4].bigEndian
      if size == 1 { size = file[(place + 8)...].prefix(8).bigEndian }
      if size == 0 && type == "mdat" { size = file.count - place }
      guard name.allSatisfy({ $0 >= 32 && $0 < 127 }), size >= 8, size <= file.count - place,
        place == start ? size <= 1024 : type != "ftyp"
      else { break }
      place += size
      hasIndex = hasIndex || type == "moov"
      hasFrames = hasFrames || type == "mdat"
      if type == "moov" || type == "mdat" { end = place }
    }
    return hasIndex && hasFrames ? (end, true) : (place, false)
  }
}
