import CofferModel
import CofferSystem

extension JSON {
  /// Reads UTF-8 text as RFC 8259 has it. Members keep their order, and any repeated names.
  package init(parsing text: [UInt8]) throws {
    var reader = JSONReader(text: text)
    self = try reader.value(depth: 0)
    guard reader.peek() == nil else { throw reader.flaw }
  }
}

private struct JSONReader {
  static let depthLimit = 128
  static let valueLimit = 50_000_000

  let text: [UInt8]
  var position = 0
  var count = 0

  /// It quotes nothing, because the text may be a secret.
  var flaw: CofferError {
    guard position < text.count else { return .damagedFile("Its JSON is cut short.") }
    let line = text[..<position].count { $0 == 10 } + 1
    return .damagedFile("Its JSON has a mistake in line \(line), at byte \(position + 1).")
  }

  /// The next byte that is not white space.
  mutating func peek() -> UInt8? {
    while position < text.count {
      let byte = text[position]
      guard byte == 32 || byte == 10 || byte == 13 || byte == 9 else { return byte }
      position += 1
    }
    return nil
  }

  mutating func value(depth: Int) throws -> JSON {
    count += 1
    guard depth <= Self.depthLimit, count <= Self.valueLimit else {
      throw CofferError(
        .invalid,
        "JSON may be nested at most \(Self.depthLimit) deep and hold at most \(Self.valueLimit) values. Check that this is an export."
      )
    }
    if take("{") {
      var members: Members = []
      if take("}") { return .object(members) }
      repeat {
        let key = try string()
        guard take(":") else { throw flaw }
        members.append((key, try value(depth: depth + 1)))
      } while take(",")
      guard take("}") else { throw flaw }
      return .object(members)
    }
    if take("[") {
      var elements: [JSON] = []
      if take("]") { return .array(elements) }
      repeat { elements.append(try value(depth: depth + 1)) } while take(",")
      guard take("]") else { throw flaw }
      return .array(elements)
    }
    return peek() == UInt8(ascii: "\"") ? .string(try string()) : try word()
  }

  private typealias Members = JSON.Members

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard peek() == UInt8(ascii: mark) else { return false }
    position += 1
    return true
  }

  private mutating func word() throws -> JSON {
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
      else { throw flaw }
      value = number
    }
    position += bytes.count
    return value
  }

  private mutating func string() throws -> String {
    guard take("\"") else { throw flaw }
    var bytes: [UInt8] = []
    while true {
      let start = position
      while position < text.count, text[position] != 0x22, text[position] != 0x5c { position += 1 }
      guard position < text.count else { throw flaw }
      let plain = text[start..<position]
      position += 1
      if text[position - 1] == 0x22 { return bytes.isEmpty ? plain.text : (bytes + plain).text }
      bytes += plain
      UTF8.encode(try escaped()) { bytes.append($0) }
    }
  }

  /// Reads what follows a backslash. Half of a surrogate pair is no character, and gives U+FFFD.
  private mutating func escaped() throws -> Unicode.Scalar {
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
      throw flaw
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
}
