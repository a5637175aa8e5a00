extension WireNode {
  convenience init(encoding value: some Encodable) throws {
    self.init()
    try set(to: value)
  }

  fileprivate func set<Value: Encodable>(to value: Value) throws {
    if Value.self == [UInt8].self, let bytes = value as? [UInt8] {
      content = .bytes(bytes[...])
    } else if Value.self is any BinaryCoded.Type, let packed = Box(value) as? any Packable {
      content = .packed(packed.value)
    } else {
      try value.encode(to: WireEncoder(node: self))
    }
  }

  fileprivate func add(_ name: String = "") -> WireEncoder {
    let child = WireNode()
    children.append((name, child))
    return WireEncoder(node: child)
  }
}

/// Keeps a cast from looking inside an optional.
private struct Box<Wrapped> {
  let wrapped: Wrapped

  init(_ wrapped: Wrapped) { self.wrapped = wrapped }
}

private protocol Packable {
  var value: any BinaryCoded { get }
}

extension Box: Packable where Wrapped: BinaryCoded {
  var value: any BinaryCoded { wrapped }
}

private struct WireEncoder: Encoder {
  let node: WireNode

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> {
    node.content = .members
    return KeyedEncodingContainer(Members(node: node))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    node.content = .list
    return Elements(node: node)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }
}

extension WireEncoder: SingleValueEncodingContainer {
  func encodeNil() {}

  func encode<Value: Encodable>(_ value: Value) throws {
    // Any other number would only ask this container again.
    precondition(Value.self == Int.self || !(value is any Numeric), "the wire's numbers are Ints")
    try node.set(to: value)
  }
}

private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
  let node: WireNode

  var codingPath: [any CodingKey] { [] }

  func encodeNil(forKey key: Key) { _ = node.add(key.stringValue) }

  func encode(_ value: some Encodable, forKey key: Key) throws {
    try node.add(key.stringValue).node.set(to: value)
  }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key)
    -> KeyedEncodingContainer<Nested>
  {
    node.add(key.stringValue).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    node.add(key.stringValue).unkeyedContainer()
  }

  func superEncoder() -> any Encoder { node.add("super") }
  func superEncoder(forKey key: Key) -> any Encoder { node.add(key.stringValue) }
}

private struct Elements: UnkeyedEncodingContainer {
  let node: WireNode

  var codingPath: [any CodingKey] { [] }
  var count: Int { node.children.count }

  func encodeNil() { _ = node.add() }
  func encode(_ value: some Encodable) throws { try node.add().node.set(to: value) }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<
    Nested
  > {
    node.add().container(keyedBy: type)
  }

  func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { node.add().unkeyedContainer() }
  func superEncoder() -> any Encoder { node.add() }
}
