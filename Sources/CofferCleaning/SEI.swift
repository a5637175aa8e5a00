/// The unit of H.264 and HEVC that holds messages beside the pixels (H.264, 7.3.2.3).
enum SEI {
  private static let (registered, unregistered) = (4, 5)

  /// How the identifiers start under which x264, x265 and Apple's encoder note their settings.
  private static let encoders: [[UInt8]] = [
    [0xdc, 0x45, 0xe9, 0xbd, 0xe6, 0xd9], [0x2c, 0xa2, 0xde, 0x09, 0xb5, 0x17],
    [0x47, 0x56, 0x4a, 0xdc, 0x5c, 0x4c],
  ]

  /// Nil if no message stays.
  static func clean(_ unit: ArraySlice<UInt8>, headerSize: Int) -> [UInt8]? {
    var rest = unescaped(unit.dropFirst(headerSize))[...]
    var (kept, isChanged) = ([UInt8](), false)
    // A set bit ends the messages, and zeros may follow it.
    while rest.last == 0 { rest.removeLast() }
    while rest.count > 1 {
      guard let type = number(from: &rest), let size = number(from: &rest), size <= rest.count
      else { return nil }
      let old = rest.prefix(size)
      rest = rest.dropFirst(size)
      let new = keep(old, ofType: type)
      if new != old { isChanged = true }
      if let new { kept += encoded(type) + encoded(new.count) + new }
    }
    guard isChanged else { return Array(unit) }
    return kept.isEmpty ? nil : unit.prefix(headerSize) + escaped(kept + [0x80])
  }

  private static func keep(_ message: ArraySlice<UInt8>, ofType type: Int) -> ArraySlice<UInt8>? {
    switch type {
    // HDR10+ is of this type too, but captions can hold any text.
    case registered: message.has("GA94", at: 3) ? nil : message
    // Four bytes after its identifier hold no position.
    case unregistered where message.count <= 20: message
    case unregistered where message.has("MDPM", at: 16): cleanCamcorderNote(message)
    case unregistered: encoders.contains { message.starts(with: $0) } ? message : nil
    default: message
    }
  }

  /// AVCHD has its only date here. After a count come tags of one byte, each with four of value.
  private static func cleanCamcorderNote(_ message: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    let list = message.dropFirst(21).prefix(5 * Int(message.dropFirst(20).first ?? 0))
    let entries = stride(from: 0, to: list.count - 4, by: 5).map { list.dropFirst($0).prefix(5) }
    // The time and the exposure come before the position's tags, and the camera's name after them.
    let kept = entries.filter {
      $0[$0.startIndex] < 0xb0 || (0xe0...0xe8).contains($0[$0.startIndex])
    }
    return message.prefix(20) + [UInt8(kept.count)] + kept.joined()
  }

  private static func number(from rest: inout ArraySlice<UInt8>) -> Int? {
    let full = rest.prefix { $0 == 255 }.count
    rest = rest.dropFirst(full)
    return rest.popFirst().map { 255 * full + Int($0) }
  }

  private static func encoded(_ number: Int) -> [UInt8] {
    [UInt8](repeating: 255, count: number / 255) + [UInt8(number % 255)]
  }

  /// A 3 is put after two zeros wherever they could be taken for a start code.
  private static func escaped(_ bytes: [UInt8]) -> [UInt8] {
    var result: [UInt8] = []
    for byte in bytes {
      if byte <= 3, result.suffix(2) == [0, 0] { result.append(3) }
      result.append(byte)
    }
    return result
  }

  private static func unescaped(_ bytes: ArraySlice<UInt8>) -> [UInt8] {
    bytes.indices.filter { bytes[$0] != 3 || bytes[..<$0].suffix(2) != [0, 0] }.map { bytes[$0] }
  }
}
