import CofferCodecs
import CofferModel
import CofferSystem

extension JSON {
  /// Reads UTF-8 text as RFC 8259 has it. Members keep their order, and any repeated names.
  package init(parsing text: [UInt8]) throws {
    var reader = JSONReader(ByteStream(text[...]), of: UTF8Text(region: ByteRegion(text)))
    self = try reader.value()
    try reader.requireEnd()
  }
}

/// Reads JSON from its start. Of a text that does not fit in memory, the caller walks through the
/// outer arrays and objects, and takes long strings in parts.
struct JSONReader {
  private static let depthLimit = 128
  private static let valueLimit = 50_000_000

  private let stream: ByteStream
  private let whole: UTF8Text
  /// The part that is at hand, and how many bytes came before it.
  private var (text, passed) = ([UInt8](), 0)
  private var position = 0
  private var (depth, count) = (0, 0)

  /// - Parameter whole: What `stream` gives, to find the line of a mistake in.
  init(_ stream: ByteStream, of whole: UTF8Text) { (self.stream, self.whole) = (stream, whole) }

  /// How many bytes have been read.
  var offset: Int { passed + position }

  /// Whether that is the next byte that is not white space.
  mutating func isAt(_ mark: Unicode.Scalar) throws -> Bool { try peek() == UInt8(ascii: mark) }

  mutating func requireEnd() throws { guard try peek() == nil else { throw try flaw() } }

  /// The next value, whole.
  mutating func value() throws -> JSON {
    count = 0
    return try nestedValue()
  }

  /// Passes over the next value, and keeps nothing of it.
  mutating func skipValue() throws {
    switch try peek() {
    case UInt8(ascii: "{"): try members { try $1.skipValue() }
    case UInt8(ascii: "["): try elements { try $0.skipValue() }
    case UInt8(ascii: "\""):
      try beginString()
      while try partOfString() != nil {}
    default: _ = try word()
    }
  }

  /// Reads an array, of which `element` reads each value.
  mutating func elements(_ element: (inout JSONReader) throws -> Void) throws {
    try list(from: "[", to: "]", element)
  }

  /// Reads an object, of which `member` reads each value.
  mutating func members(_ member: (_ key: String, inout JSONReader) throws -> Void) throws {
    try list(from: "{", to: "}") { reader in
      let key = try reader.string()
      try reader.require(":")
      try member(key, &reader)
    }
  }

  /// Begins a string, whose bytes ``partOfString()`` then gives.
  mutating func beginString() throws { try require("\"") }

  /// Nil once the string has ended.
  mutating func partOfString() throws -> ArraySlice<UInt8>? {
    guard try has(1) else { throw try flaw() }
    let plain = plainText()
    guard plain.isEmpty else { return plain }
    position += 1
    return text[position - 1] == 0x22 ? nil : ArraySlice(String(try escaped()).utf8)
  }

  private mutating func nestedValue() throws -> JSON {
    count += 1
    guard count <= Self.valueLimit else { throw Self.overLimit }
    switch try peek() {
    case UInt8(ascii: "{"):
      var all: JSON.Members = []
      try members { all.append(($0, try $1.nestedValue())) }
      return .object(all)
    case UInt8(ascii: "["):
      var all: [JSON] = []
      try elements { all.append(try $0.nestedValue()) }
      return .array(all)
    case UInt8(ascii: "\""): return .string(try string())
    default: return try word()
    }
  }

  private mutating func list(
    from opening: Unicode.Scalar, to closing: Unicode.Scalar,
    _ each: (inout JSONReader) throws -> Void
  ) throws {
    try require(opening)
    if try take(closing) { return }
    depth += 1
    guard depth <= Self.depthLimit else { throw Self.overLimit }
    repeat { try each(&self) } while try take(",")
    depth -= 1
    try require(closing)
  }

  private mutating func word() throws -> JSON {
    _ = try has(1024)
    let bytes = text[position...].prefix(1024).prefix {
      (48...57).contains($0) || (97...122).contains($0 | 32) || "+-.".utf8.contains($0)
    }
    let word = bytes.text
    let value: JSON
    switch word {
    case "true", "false": value = .bool(word == "true")
    case "null": value = .null
    default:
      guard bytes.allSatisfy({ $0 <= 57 || $0 | 32 == UInt8(ascii: "e") }), word.first != "+",
        let number = Int(word.hasSuffix(".0") ? word.dropLast(2) : word[...]).map(JSON.int)
          ?? Double(word).map({ _ in .decimal(word) })
      else { throw try flaw() }
      value = number
    }
    position += bytes.count
    return value
  }

  private mutating func string() throws -> String {
    try beginString()
    let plain = plainText()
    if position < text.count, text[position] == 0x22 {
      position += 1
      return plain.text
    }
    var bytes = Array(plain)
    while let part = try partOfString() {
      bytes += part
      guard bytes.count <= wholeLimit else { throw CodecError.tooLarge }
    }
    return bytes.text
  }

  /// What is at hand of a string, up to a quote or a backslash.
  private mutating func plainText() -> ArraySlice<UInt8> {
    let plain = text[position...].prefix { $0 != 0x22 && $0 != 0x5c }
    position += plain.count
    return plain
  }

  /// Reads what follows a backslash. Half of a surrogate pair is no character, and gives U+FFFD.
  private mutating func escaped() throws -> Unicode.Scalar {
    _ = try has(11)
    if let high = unit(at: position) {
      position += 5
      guard UTF16.isLeadSurrogate(high), text[position...].first == 0x5c,
        let low = unit(at: position + 1), UTF16.isTrailSurrogate(low)
      else { return Unicode.Scalar(high) ?? "\u{fffd}" }
      position += 6
      return String(decoding: [high, low], as: UTF16.self).unicodeScalars.first ?? "\u{fffd}"
    }
    let escapes = zip(#""\/bfnrt"#.utf8, "\"\\/\u{8}\u{c}\n\r\t".unicodeScalars)
    guard let (_, scalar) = escapes.first(where: { $0.0 == text[position...].first }) else {
      throw try flaw()
    }
    position += 1
    return scalar
  }

  private func unit(at start: Int) -> UInt16? {
    guard start + 5 <= text.count, text[start] == UInt8(ascii: "u"),
      let pair = [UInt8](hex: text[start + 1..<start + 5])
    else { return nil }
    return UInt16(pair[0]) << 8 | UInt16(pair[1])
  }

  // MARK: Bytes

  /// Brings the next `count` bytes to hand, as far as there are any, and says whether there are.
  private mutating func has(_ count: Int) throws -> Bool {
    while text.count - position < count {
      guard let part = try stream.next(atMost: ByteRegion.partSize) else { return false }
      (text, passed, position) = (Array(text[position...]) + part, offset, 0)
    }
    return true
  }

  /// The next byte that is not white space.
  private mutating func peek() throws -> UInt8? {
    while try position < text.count || has(1) {
      let byte = text[position]
      guard byte == 32 || byte == 10 || byte == 13 || byte == 9 else { return byte }
      position += 1
    }
    return nil
  }

  private mutating func take(_ mark: Unicode.Scalar) throws -> Bool {
    guard try isAt(mark) else { return false }
    position += 1
    return true
  }

  private mutating func require(_ mark: Unicode.Scalar) throws {
    guard try take(mark) else { throw try flaw() }
  }

  /// It quotes nothing, because the text may be a secret.
  private mutating func flaw() throws -> CofferError {
    guard try has(1) else { return .damagedFile("Its JSON is cut short.") }
    return .damagedFile(
      "Its JSON has a mistake in line \(try whole.line(at: offset)), at byte \(offset + 1).")
  }

  private static let overLimit = CofferError(
    .invalid,
    "JSON may be nested at most \(depthLimit) deep and hold at most \(valueLimit) values. Check that this is an export."
  )
}
