import CofferSystem

extension Output {
  /// Writes a value and a line end.
  package func json(_ value: JSON) throws { try write(value.bytes + "\n".utf8) }

  /// Writes an array an element to a line, holding only one in memory at a time.
  ///
  /// If `describe` throws, the array is left open, so that no reader takes it for the whole.
  package func jsonArray<Element>(
    _ elements: some Sequence<Element>, _ describe: (Element) throws -> JSON
  ) throws {
    var isEmpty = true
    for element in elements {
      let bytes = try describe(element).bytes
      try write(isEmpty ? "[\n  " : ",\n  ")
      try write(bytes)
      isEmpty = false
    }
    try line(isEmpty ? "[]" : "\n]")
  }
}
