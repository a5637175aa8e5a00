/// A way in which a vault is written out.
package struct ExportFormat: Sendable {
  /// What `--format` calls it.
  package let name: String
  /// How the names of its files usually end.
  package let suffix: String
  /// Whether it takes a password.
  package let isEncrypted: Bool
  let write: @Sendable (Exporter) throws -> Void

  init(
    _ name: String, suffix: String, isEncrypted: Bool = false,
    write: @escaping @Sendable (Exporter) throws -> Void
  ) {
    self.name = name
    self.suffix = suffix
    self.isEncrypted = isEncrypted
    self.write = write
  }
}
