import CofferCrypto
import CofferSystem

/// What is on offer: the value under each name for text, and the mark that asks clipboard managers
/// not to keep it.
struct Content {
  let offers: [(type: String, bytes: SecretBytes)]

  /// Reads the value's length, and then the value straight into guarded memory.
  init(from input: Descriptor) throws {
    let incomplete = Unavailable("the value did not arrive whole")
    var word = [UInt8](repeating: 0, count: 8)
    guard try input.read(into: &word, 0..<8) == 8 else { throw incomplete }
    var reader = ByteReader(word[...])
    let count = Int(clamping: try reader.word())
    guard count <= Clipboard.sizeLimit else { throw ClipboardError.tooLarge }
    let value = try SecretBytes(capacity: count) { buffer in
      var filled = 0
      while filled < count {
        let more = try input.readSome(into: .init(rebasing: buffer[filled...]))
        guard more > 0 else { throw incomplete }
        filled += more
      }
      return count
    }

    var types = ["text/plain;charset=utf-8", "text/plain", "UTF8_STRING", "TEXT"]
    // STRING means Latin-1, in which any other text would be pasted wrongly.
    if value.withUnsafeBytes({ $0.allSatisfy { $0 < 0x80 } }) { types.append("STRING") }
    let hint = ("x-kde-passwordManagerHint", SecretBytes(copying: "secret".utf8))
    offers = types.map { ($0, value) } + [hint]
  }

  subscript(type: String) -> SecretBytes? { offers.first { $0.type == type }?.bytes }
}
