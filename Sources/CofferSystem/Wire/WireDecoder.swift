extension WireNode {
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    isRead = true
    if type == [UInt8].self, let value = Array(try bytes) as? Value { return value }
    if let packed = type as? any BinaryCoded.Type {
      guard let value = try packed.init(decoding: bytes) as? Value else { throw Malformed() }
      return value
    }
    // A name or a number that fits no case is reported in the standard library's terms.
    do { return try Value(from: WireDecoder(node: self)) } catch is DecodingError {
      throw Malformed()
    }
  }

  private var bytes: ArraySlice<UInt8> {
    get throws {
      guard case .bytes(let bytes) = content else { throw Malformed() }
      return bytes
    }
  }
}

private struct WireDecoder: Decoder {
  let node: WireNode

  init(node: WireNode) {
    self.node = node
    node.isRead = true
  }

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy: Key.Type) throws -> KeyedDecodingContainer<Key> {
    guard case .members = node.content else { throw Malformed() }
    return KeyedDecodingContainer(Members(node: node))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    guard case .list = node.content else { throw Malformed() }
    return Elements(node: node)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }
}

extension WireDecoder: SingleValueDecodingContainer {
  func decodeNil() -> Bool { if case .null = node.content { true } else { false } }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    // Any other number would only ask this container again.
    precondition(type == Int.self || !(type is any Numeric.Type), "the wire's numbers are Ints")
    return try node.decode(type)
  }
}

private struct Members<Key: CodingKey>: KeyedDecodingContainerProtocol {
  let node: WireNode

  var codingPath: [any CodingKey] { [] }
  var allKeys: [Key] { node.children.compactMap { Key(stringValue: $0.name) } }

  func contains(_ key: Key) -> Bool { node.children.contains { $0.name == key.stringValue } }
  func decodeNil(forKey key: Key) throws -> Bool { try member(key.stringValue).decodeNil() }

  func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
    try member(key.stringValue).node.decode(type)
  }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) throws
    -> KeyedDecodingContainer<Nested>
  {
    try member(key.stringValue).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
    try member(key.stringValue).unkeyedContainer()
  }

  func superDecoder() throws -> any Decoder { try member("super") }
  func superDecoder(forKey key: Key) throws -> any Decoder { try member(key.stringValue) }

  private func member(_ name: String) throws -> WireDecoder {
    guard let child = node.children.first(where: { $0.name == name }) else { throw Malformed() }
    return WireDecoder(node: child.node)
  }
}

private struct Elements: UnkeyedDecodingContainer {
  let node: WireNode
  private(set) var currentIndex = 0

  var codingPath: [any CodingKey] { [] }
  var count: Int? { node.children.count }
  var isAtEnd: Bool { currentIndex == node.children.count }

  mutating func decodeNil() throws -> Bool {
    if try next().decodeNil() { return true }
    currentIndex -= 1
    return false
  }

  mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try next().node.decode(type)
  }

  mutating func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) throws
    -> KeyedDecodingContainer<Nested>
  {
    try next().container(keyedBy: type)
  }

  mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
    try next().unkeyedContainer()
  }

  mutating func superDecoder() throws -> any Decoder { try next() }

  private mutating func next() throws -> WireDecoder {
    guard !isAtEnd else { throw Malformed() }
    currentIndex += 1
    return WireDecoder(node: node.children[currentIndex - 1].node)
  }
}
