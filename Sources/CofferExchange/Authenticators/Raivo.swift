import CofferCredentials
import CofferSystem

extension ImportFormat {
  /// Raivo's JSON, in which every value is a string.
  static let raivo = ImportFormat("raivo") { file in
    file.outline.elements.contains { $0["secret"].text != nil && $0["kind"].text != nil }
  } read: { file, importer in
    try importer.accounts(in: importer.unzipped(file).json(), titledBy: "issuer", "account") {
      var record = ImportedRecord(
        try OneTimeCode(
          kind: $0["kind"], secret: $0["secret"], algorithm: $0["algorithm"], digits: $0["digits"],
          period: $0["timer"], counter: $0["counter"], issuer: $0["issuer"].text,
          account: $0["account"].text))
      record.isFavorite = $0["pinned"].isTrue
      record.add(
        all: $0,
        except: [
          "kind", "secret", "algorithm", "digits", "timer", "counter", "issuer", "account",
          "pinned", "iconType", "iconValue",
        ])
      return record
    }
  }
}
