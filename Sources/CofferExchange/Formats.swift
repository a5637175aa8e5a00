import CofferModel
import CofferSystem

extension ImportFormat {
  /// In the order in which they are tried: those with the surest marks first.
  package static let all: [ImportFormat] =
    [.kdbx, .obscura, .coffer, .cxf, .onePassword, .protonPass, .dashlane, .bitwarden, .keepassXML]
    + [.pass] + authenticators + [.csv, .vivoPay]

  package init(named name: String) throws {
    guard let format = Self.all.first(where: { $0.name == name }) else {
      throw CofferError.noFormat(among: Self.all.map(\.name))
    }
    self = format
  }
}

extension ExportFormat {
  package static let all: [ExportFormat] = [
    .json, .kdbx, .bitwarden, .cxf, .csv, .spreadsheet, .otpauth,
  ]

  package init(named name: String) throws {
    guard let format = Self.all.first(where: { $0.name == name }) else {
      throw CofferError.noFormat(among: Self.all.map(\.name))
    }
    self = format
  }
}

extension CofferError {
  fileprivate static func noFormat(among names: [String]) -> CofferError {
    CofferError(.invalid, "There is no such format. Choose \(names.sorted().alternatives).")
  }
}

extension Importer {
  /// One that knows every format.
  package convenience init(_ options: Options) {
    self.init(options, formats: ImportFormat.all, tableFormat: .csv)
  }
}
