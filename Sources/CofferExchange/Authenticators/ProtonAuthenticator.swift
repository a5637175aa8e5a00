import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// An export of Proton Authenticator, with or without a password.
  static let protonAuthenticator = ImportFormat("proton-authenticator") { file in
    let export = file.outline
    return export["salt"].text != nil && export["content"].text != nil
      || export["entries"].array?.isEmpty == true && export["version"].int != nil
      || export["entries"].elements.contains { $0["content"]["uri"].text != nil }
  } read: { file, importer in
    var export = try file.json()
    try export["version"].requireVersion(upTo: 1)
    if !export["salt"].isNull {
      let (salt, box) = (try export["salt"].base64(), try export["content"].base64())
      export = try importer.unsealed { password in
        let key = try ForeignKey.argon2(
          .id, password, salt: salt, kibibytes: 19 << 10, passes: 2, lanes: 1)
        let purpose = Array("proton.authenticator.export.v1".utf8)
        return try JSON(parsing: ForeignSeal.aesGCM.open(box[...], key: key, associated: purpose))
      }
    }
    guard let entries = export["entries"].array else { throw CofferError.notThatFormat }
    for (index, entry) in entries.enumerated() {
      let name = entry["content"]["name"].text
      try importer.record("item \(index + 1)", titled: name) {
        var code = try OneTimeCode(parsing: entry["content"]["uri"].text ?? "")
        // A Steam URI is the secret alone.
        if code.label == AccountLabel() {
          code.label = AccountLabel(issuer: code.kind == .steam ? "Steam" : "", account: name ?? "")
        }
        var record = ImportedRecord(code)
        record.set("notes", entry["note"].text)
        record.add(all: entry, except: ["id", "content", "note"])
        return record
      }
    }
  }
}
