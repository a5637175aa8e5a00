import CofferSystem

/// How long a value may be for Bitwarden's server, which refuses a whole import over one that is
/// longer. It measures what its clients send: `2.IV|CIPHERTEXT|TAG`, each part in base64.
enum BitwardenLimit: Int {
  /// Names of items, folders and fields; user names and codes; cards, identities and passkeys.
  case short = 1000
  /// Passwords, custom fields' values and SSH keys.
  case medium = 5000
  /// Notes and URLs.
  case long = 10_000

  /// The type, the IV, the tag and the bars between them.
  private static let frame = 2 + 24 + 1 + 1 + 44

  /// The most bytes of UTF-8 that fit. AES-CBC pads with 1 to 16 bytes.
  var bytes: Int { (rawValue - Self.frame) / 4 * 3 / 16 * 16 - 1 }

  func fits(_ text: String) -> Bool { text.utf8.count <= bytes }

  /// The text, or as much of it as fits before `mark`.
  func shortened(_ text: String, mark: String = "…") -> String {
    fits(text) ? text : text.cut(to: bytes - mark.utf8.count) + mark
  }

  /// The text in pieces that fit. All but the last are at least half as long as they may be, and
  /// end with a line if they can.
  ///
  /// - Parameter spare: How many bytes each leaves free, if there are several.
  func pieces(of text: String, spare: Int = 0) -> [String] {
    guard !fits(text) else { return [text] }
    let bytes = self.bytes - spare
    var (rest, pieces) = (Array(text.utf8)[...], [String]())
    while rest.count > bytes {
      var end = rest.startIndex + bytes
      while UTF8.isContinuation(rest[end]) { end -= 1 }
      if let line = rest[end - bytes / 3..<end].lastIndex(of: UInt8(ascii: "\n")) { end = line + 1 }
      pieces.append(String(decoding: rest[..<end], as: UTF8.self))
      rest = rest[end...]
    }
    return pieces + [String(decoding: rest, as: UTF8.self)]
  }

  /// No less than the bytes that `json` takes in a request, once its texts are encrypted.
  static func weight(of json: JSON) -> Int {
    // Room for a member's name, and for what a client adds, such as a URL's checksum.
    let (name, extra) = (32, 128)
    switch json {
    case .string(let text): return name + frame + (text.utf8.count + 18) / 3 * 4
    case .array(let elements): return elements.reduce(name) { $0 + weight(of: $1) }
    case .object(let members): return members.reduce(extra) { $0 + weight(of: $1.value) }
    default: return name
    }
  }
}
