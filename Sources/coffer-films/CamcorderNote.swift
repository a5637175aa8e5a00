import CFFmpeg
import CofferMedia

/// What an AVCHD camcorder notes in its frames, since its container has no place for a date.
struct CamcorderNote {
  /// A UUID, and "MDPM". A count follows, and then entries of a tag and four bytes.
  private static let signature: [UInt8] =
    [
      0x17, 0xee, 0x8c, 0x60, 0xf8, 0x4d, 0x11, 0xd9, 0x8c, 0xd6, 0x08, 0x00, 0x20, 0x0c, 0x9a,
      0x66,
    ]
    + "MDPM".utf8
  private static let makers: [[UInt8]: String] = [
    [0x01, 0x03]: "Panasonic", [0x01, 0x08]: "Sony", [0x10, 0x11]: "Canon", [0x11, 0x04]: "JVC",
  ]

  private var entries: [UInt8: [UInt8]] = [:]

  init?(in frame: Frame) {
    let all = UnsafeBufferPointer(
      start: frame.pointee.side_data, count: Int(frame.pointee.nb_side_data))
    let notes = all.compactMap { $0?.pointee }.filter { $0.type == AV_FRAME_DATA_SEI_UNREGISTERED }
      .map { Array(UnsafeBufferPointer(start: $0.data, count: $0.size)) }
    guard let note = notes.first(where: { $0.starts(with: Self.signature) }) else { return nil }
    var rest = note.dropFirst(Self.signature.count + 1)
    while rest.count >= 5, let tag = rest.first {
      entries[tag] = entries[tag] ?? Array(rest.dropFirst().prefix(4))
      rest = rest.dropFirst(5)
    }
  }

  /// Two entries hold the zone, the century, year, month, day, hour, minute and second, with a digit
  /// in each half of a byte. The zone is left out, since cameras differ on whether it has summer time.
  var dating: Dating? {
    guard let first = entries[0x18], let second = entries[0x19] else { return nil }
    let pairs = (first + second).map { "\($0 >> 4)\($0 & 15)" }
    let text = "\(pairs[1])\(pairs[2])-\(pairs[3])-\(pairs[4]) \(pairs[5]):\(pairs[6]):\(pairs[7])"
    return CaptureTime(parsing: Array(text.utf8)).map { Dating($0, from: .camera) }
  }

  var maker: String { entries[0xe0].flatMap { Self.makers[Array($0.prefix(2))] } ?? "" }
}
