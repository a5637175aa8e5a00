/// A way in which a vault is written out.
package struct ExportFormat: Sendable {
  /// What `--format` calls it.
  package let name: String
  /// Whether it takes a password.
  package let isEncrypted: Bool
  let write: @Sendable (Exporter) throws -> Void

  init(
    _ name: String, isEncrypted: Bool = false, write: @escaping @Sendable (Exporter) throws -> Void
  ) {
    self.name = name
    self.isEncrypted = isEncrypted
    self.write = write
  }

  package static let all: [ExportFormat] = [
    .json, .kdbx, .bitwarden, .cxf, .csv, .spreadsheet, .otpauth,
  ]
}
