/// A way in which another program writes its data out.
package struct ImportFormat: Sendable {
  /// What `--format` calls it.
  package let name: String
  /// Whether a file is in this format, by its content alone. It asks for no password.
  let recognizes: @Sendable (ImportFile) -> Bool
  /// Hands each record of a file to the importer. It throws only if the file as a whole is of no
  /// use, and must cope with one that it has not recognised.
  let read: @Sendable (ImportFile, Importer) throws -> Void

  init(
    _ name: String, recognizes: @escaping @Sendable (ImportFile) -> Bool,
    read: @escaping @Sendable (ImportFile, Importer) throws -> Void
  ) {
    self.name = name
    self.recognizes = recognizes
    self.read = read
  }
}
