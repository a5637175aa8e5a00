import CofferModel
import CofferSystem

extension ImportFormat {
  package static let all = surelyMarked + weaklyMarked

  /// In the order in which they are tried.
  fileprivate static let detected = surelyMarked + [.unread] + weaklyMarked

  private static let surelyMarked: [ImportFormat] = [
    .kdbx, .obscura, .coffer, .cxf, .onePassword, .protonPass, .onePIF, .keeper, .enpass,
    .bitwarden,
    .dashlane, .keepassXML, .keepassX, .passwordSafe, .pass,
  ]
  private static let weaklyMarked: [ImportFormat] = authenticators + [.csv, .vivoPay]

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
    self.init(options, formats: ImportFormat.detected, tableFormat: .csv)
  }
}
