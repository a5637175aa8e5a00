import CofferModel
import CofferSystem

/// Text that is read where it lies, a part at a time.
struct UTF8Text {
  let region: ByteRegion

  /// All of it. It throws on reaching bytes that are not UTF-8.
  func stream() -> ByteStream {
    var offset = 0
    return ByteStream {
      guard offset < region.size else { return nil }
      let bytes = try region.bytes(in: offset..<offset + ByteRegion.partSize)
      let part = offset + bytes.count < region.size ? bytes.withoutUnfinishedCharacter : bytes[...]
      guard String(validating: part, as: UTF8.self) != nil else {
        throw CofferError.encodingNeeded(
          line: try line(at: offset + (bytes.decoded(from: "UTF-8")?.text.count ?? 0)))
      }
      offset += part.count
      return part
    }
  }

  /// The number of the line that has that byte, from 1.
  func line(at offset: Int) throws -> Int {
    var line = 1
    try region[0..<offset].stream().forEachPart { line += $0.count { $0 == 10 } }
    return line
  }
}
