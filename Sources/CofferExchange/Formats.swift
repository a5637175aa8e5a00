extension ImportFormat {
  /// In the order in which they are tried: those with the surest marks first.
  package static let all: [ImportFormat] =
    [.kdbx, .obscura, .coffer, .cxf, .onePassword, .protonPass, .dashlane, .bitwarden, .keepassXML]
    + [.pass] + authenticators + [.csv, .vivoPay]
}

extension ExportFormat {
  package static let all: [ExportFormat] = [
    .json, .kdbx, .bitwarden, .cxf, .csv, .spreadsheet, .otpauth,
  ]
}

extension Importer {
  /// One that knows every format.
  package convenience init(_ options: Options) {
    self.init(options, formats: ImportFormat.all, tableFormat: .csv)
  }
}
