import CofferCredentials
import CofferSystem

extension ImportFormat {
  /// The JSON of Chronos.
  static let chronos = ImportFormat("chronos") { file in
    guard let tokens = file.outline["tokens"].array else { return false }
    return tokens.isEmpty || tokens.contains { $0["secret"].text != nil }
  } read: { file, importer in
    let export = try importer.unzipped(file).json()
    try export["schemaVersion"].requireVersion(upTo: 1)
    try importer.accounts(in: export["tokens"], titledBy: "issuer", "account") { token in
      // Chronos computes HOTP with SHA-1 whatever the record says, so those codes are the ones that
      // the service has been taking.
      let isHOTP = token["type"].text?.trimmed.uppercased() == "HOTP"
      var record = ImportedRecord(
        try OneTimeCode(
          kind: token["type"], secret: token["secret"],
          algorithm: isHOTP ? .null : token["algorithm"], digits: token["digits"],
          period: token["period"], counter: token["counter"], issuer: token["issuer"].text,
          account: token["account"].text))
      if isHOTP, let stated = token["algorithm"].text, stated.uppercased() != "SHA1" {
        record.add("stated algorithm", stated)
        record.warnings.append(
          "Its codes are made with SHA-1, as Chronos made them, though it names another algorithm.")
      }
      (record.tags, record.isFavorite) = (token["tags"].texts, token["pinned"].isTrue)
      record.add(
        all: token,
        except: [
          "type", "secret", "algorithm", "digits", "period", "counter", "issuer", "account", "tags",
          "pinned",
        ])
      return record
    }
  }
}
