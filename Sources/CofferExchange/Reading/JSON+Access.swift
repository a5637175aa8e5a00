import CofferSystem

/// Looking into JSON whose shape is not known. What is missing reads as null.
extension JSON {
  package typealias Members = [(key: String, value: JSON)]

  package subscript(key: String) -> JSON { members.first { $0.key == key }?.value ?? .null }

  /// Empty unless it is an object.
  package var members: Members { if case .object(let members) = self { members } else { [] } }

  /// Empty unless it is an array.
  package var elements: [JSON] { array ?? [] }

  package var array: [JSON]? { if case .array(let elements) = self { elements } else { nil } }

  package var isNull: Bool { if case .null = self { true } else { false } }

  package var isObject: Bool { if case .object = self { true } else { false } }

  /// A string, or a number or a truth value as it is written.
  package var text: String? {
    switch self {
    case .string(let text), .decimal(let text): text
    case .int(let number): String(number)
    case .bool(let value): String(value)
    case .null, .array, .object: nil
    }
  }

  /// A whole number, even one written as a string.
  package var int: Int? {
    if case .int(let number) = self { number } else { text.flatMap(Int.init) }
  }

  package var isTrue: Bool { text == "true" || text == "1" }

  /// The texts in an array.
  package var texts: [String] { elements.compactMap(\.text) }

  package var date: Instant? { text.flatMap(Instant.init(exported:)) }

  /// The bytes of a value that must be there, in base64.
  func base64() throws -> [UInt8] {
    guard let bytes = text.flatMap([UInt8].init(base64:)) else { throw Malformed() }
    return bytes
  }
}
