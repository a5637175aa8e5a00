/// How `Codable` values cross between Coffer's processes. Nothing is stored in this form.
///
/// Members and cases go by name, so no two can be taken for each other. A member that is missing,
/// one that is not known and trailing bytes are each ``Malformed``.
///
/// A type that is ``BinaryCoded`` goes in that form, which is several times as fast. It is for
/// values that come by the thousand.
package enum Wire {
  package static func encode(_ value: some Encodable) throws -> [UInt8] {
    try ByteWriter.encode { try WireNode(encoding: value).write(to: &$0) }
  }

  package static func decode<Value: Decodable>(
    _ type: Value.Type = Value.self, from bytes: ArraySlice<UInt8>
  ) throws -> Value {
    var reader = ByteReader(bytes)
    let top = try WireNode(from: &reader, depth: 0)
    let value = try top.decode(type)
    guard reader.isAtEnd, top.isWhollyRead else { throw Malformed() }
    return value
  }
}

/// Lets a key be a member of a message, though it is not `Codable` itself.
@propertyWrapper
package struct HandedOver<Value: BinaryCoded & Sendable>: Packed, Sendable {
  package var wrappedValue: Value

  package init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
  package init(from reader: inout ByteReader) throws { wrappedValue = try reader.value() }
  package func write(to writer: inout ByteWriter) { writer.value(wrappedValue) }
}

/// A value that has only its binary form. To any other coder it is those bytes.
package protocol Packed: BinaryCoded, Codable {}

extension Packed {
  package init(from decoder: any Decoder) throws {
    try self.init(decoding: [UInt8](from: decoder)[...])
  }

  package func encode(to encoder: any Encoder) throws { try encoded.encode(to: encoder) }
}

extension FilePath: Packed {}

extension Instant: BinaryCoded, Codable {
  @usableFromInline
  package init(from reader: inout ByteReader) throws { self = try reader.time() }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.time(self) }
  @usableFromInline
  package init(from decoder: any Decoder) throws {
    try self.init(decoding: [UInt8](from: decoder)[...])
  }
  @usableFromInline
  package func encode(to encoder: any Encoder) throws { try encoded.encode(to: encoder) }
}
