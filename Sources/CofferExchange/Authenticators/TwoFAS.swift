import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// A backup of 2FAS Auth.
  static let twoFAS = ImportFormat("2fas") { file in
    file.outline["servicesEncrypted"].text != nil
      || file.outline["services"].array != nil && !file.outline["schemaVersion"].isNull
  } read: { file, importer in
    let backup = try file.json()
    try backup["schemaVersion"].requireVersion(upTo: 4)
    let isSealed = backup["servicesEncrypted"].text?.nonEmpty != nil
    let services = try isSealed ? TwoFAS.open(backup, importer) : backup["services"]
    let groups = backup["groups"].namesByID("id")
    try importer.accounts(in: services, titledBy: "name") { try TwoFAS.record($0, groups: groups) }
  }
}

private enum TwoFAS {
  static func record(_ service: JSON, groups: [String: String]) throws -> ImportedRecord {
    let (otp, name) = (service["otp"], service["name"].text?.nonEmpty)
    var record = ImportedRecord(
      try OneTimeCode(
        kind: otp["tokenType"], secret: service["secret"], algorithm: otp["algorithm"],
        digits: otp["digits"], period: otp["period"], counter: otp["counter"],
        issuer: otp["issuer"].text?.nonEmpty ?? name,
        account: otp["account"].text?.nonEmpty ?? otp["label"].text))
    // The name is the one that the person chose.
    record.title = name ?? record.title
    record.folder = [service["groupId"].text.flatMap { groups[$0] } ?? ""]
    record.modified = service["updatedAt"].date
    record.add(
      all: service,
      except: [
        "name", "secret", "otp", "updatedAt", "groupId", "order", "icon", "badge", "type",
        "serviceTypeID",
      ])
    return record
  }

  static func open(_ backup: JSON, _ importer: Importer) throws -> JSON {
    try importer.unsealed { password in
      do {
        return try JSON(parsing: open(backup["servicesEncrypted"], password))
      } catch is Unauthentic where (try? open(backup["reference"], password)) != nil {
        // The reference is a fixed text under the same password, so that is right.
        throw Malformed()
      }
    }
  }

  /// The ciphertext with its tag, the salt and the nonce, between colons.
  private static func open(_ sealed: JSON, _ password: SecretBytes) throws -> [UInt8] {
    let parts = (sealed.text ?? "").split(separator: ":").compactMap { [UInt8](base64: String($0)) }
    guard parts.count >= 3, parts[2].count == ForeignSeal.nonceSize else { throw Malformed() }
    let key = try ForeignKey.pbkdf2(password, salt: parts[1], rounds: 10_000, hash: .sha256)
    return try ForeignSeal.aesGCM.open((parts[2] + parts[0])[...], key: key)
  }
}
