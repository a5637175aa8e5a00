import CofferSystem

/// One thing that a person or a sidecar has said of a picture, as it is stored. An export carries these,
/// since the file cannot tell them again.
package struct PictureValue: Equatable, Packed, Sendable {
  package let field: Name
  package let value: Name

  package init(field: Name, value: Name) { (self.field, self.value) = (field, value) }

  package init(from reader: inout ByteReader) throws {
    self.init(field: try reader.value(), value: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(field, value) }
}
