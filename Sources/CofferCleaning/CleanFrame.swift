/// Takes out of a film's packets the notes that cameras put between the pixels. Camcorders and
/// dashboard cameras write their position there, for every frame.
package enum CleanFrame {
  /// H.264 or HEVC.
  ///
  /// - Parameter lengthSize: The bytes in the length before each unit. Nil if start codes part them.
  package static func units(_ packet: ArraySlice<UInt8>, isHEVC: Bool, lengthSize: Int?) throws
    -> [UInt8]
  {
    var copy: [UInt8] = []
    copy.reserveCapacity(packet.count)
    guard let lengthSize else {
      for (code, unit) in parts(of: packet) {
        guard let clean = clean(unit, isHEVC: isHEVC) else { continue }
        copy += code
        copy += clean
      }
      return copy
    }
    var rest = packet
    while rest.count > lengthSize {
      let size = try Bytes(rest).number(at: 0, size: lengthSize)
      let unit = try Bytes(rest).slice(at: lengthSize, count: size)
      rest = rest[unit.endIndex...]
      guard let clean = clean(unit, isHEVC: isHEVC) else { continue }
      copy += bigEndian(clean.count, size: lengthSize)
      copy += clean
    }
    return copy
  }

  /// MPEG-1, 2 and 4, without their user data. An encoder's name stays, since decoders go by it.
  package static func mpeg(_ packet: ArraySlice<UInt8>) -> [UInt8] {
    var copy = Array(packet[..<(parts(of: packet).first?.code.startIndex ?? packet.endIndex)])
    for (code, unit) in parts(of: packet) {
      let isName = unit.count < 24 && ["DivX", "XviD", "Lavc"].contains { unit.has($0, at: 1) }
      guard unit.first != 0xb2 || isName else { continue }
      copy += code
      copy += unit
    }
    return copy
  }

  /// Motion JPEG, which has a picture for each frame or for each of its two fields.
  package static func jpeg(_ packet: ArraySlice<UInt8>) throws -> [UInt8] {
    let (first, rest) = try JPEG.cleanFrame(packet)
    let second = rest.indices.prefix(64).first { rest[$0...].starts(with: JPEG.start) }
    return try first + (second.map { try JPEG.cleanFrame(rest[$0...]).clean } ?? [])
  }

  private static func clean(_ unit: ArraySlice<UInt8>, isHEVC: Bool) -> ArraySlice<UInt8>? {
    guard let first = unit.first else { return nil }
    switch (isHEVC, isHEVC ? first >> 1 & 63 : first & 31) {
    case (false, 6): return SEI.clean(unit, headerSize: 1)?[...]
    case (true, 39), (true, 40): return SEI.clean(unit, headerSize: 2)?[...]
    // The standards leave these to makers. HEVC's last two are Dolby Vision's.
    case (false, 0), (false, 24...), (true, 48...61): return nil
    default: return unit
    }
  }

  /// Each start code, with what follows it.
  private static func parts(of packet: ArraySlice<UInt8>) -> [(
    code: ArraySlice<UInt8>, unit: ArraySlice<UInt8>
  )] {
    var codes: [Range<Int>] = []
    var index = packet.startIndex + 2
    while index < packet.endIndex {
      if packet[index] == 1, packet[index - 1] == 0, packet[index - 2] == 0 {
        codes.append(index - 2..<index + 1)
      }
      // A code cannot end within two bytes of one that is not zero.
      index += packet[index] == 0 ? 1 : 3
    }
    let ends = codes.dropFirst().map(\.lowerBound) + [packet.endIndex]
    return zip(codes, ends).map { (packet[$0], packet[$0.upperBound..<$1]) }
  }
}
