import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// A backup of andOTP. An encrypted one has no mark, so this is the last format to be tried.
  static let andOTP = ImportFormat("andotp") { file in
    file.outline.elements.contains { $0["secret"].text != nil && $0["label"].text != nil }
      || file.looksEncrypted
  } read: { file, importer in
    let list = try file.outline.isNull ? AndOTP.open(file, importer) : file.outline
    try importer.accounts(in: list, titledBy: "issuer", "label", make: AndOTP.record)
  }
}

private enum AndOTP {
  static func record(_ entry: JSON) throws -> ImportedRecord {
    var (issuer, account) = (entry["issuer"].text, entry["label"].text ?? "")
    if issuer == nil {
      // Before there was a field for it, the issuer stood in the label: "Acme - ann".
      let words = account.split(separator: " ", omittingEmptySubsequences: false)
      if let dash = words.firstIndex(of: "-") {
        issuer = words[..<dash].joined(separator: " ")
        account = words[(dash + 1)...].joined(separator: " ")
      }
    }
    var record = ImportedRecord(
      try OneTimeCode(
        kind: entry["type"], secret: entry["secret"], algorithm: entry["algorithm"],
        digits: entry["digits"], period: entry["period"], counter: entry["counter"],
        issuer: issuer, account: account))
    record.tags = entry["tags"].texts
    record.add(
      all: entry,
      except: [
        "type", "secret", "algorithm", "digits", "period", "counter", "issuer", "label", "tags",
        "thumbnail", "last_used", "used_frequency",
      ])
    return record
  }

  /// The newer scheme begins with the rounds and the salt of PBKDF2. In the older, the key is the
  /// password's hash, and the first four bytes are a nonce's, which seldom pass for rounds.
  static func open(_ file: ImportFile, _ importer: Importer) throws -> JSON {
    if !file.looksEncrypted { try file.requireSound() }
    let bytes = try file.bytes()[...]
    guard bytes.count >= ForeignSeal.overhead else { throw CofferError.notThatFormat }
    let rounds = bytes[..<4].bigEndian
    let isNewer = (1...10_000_000).contains(rounds)
    do {
      return try importer.unsealed { password in
        if let old = try? ForeignSeal.aesGCM.open(bytes, key: CodeHash.sha256.key([], password)) {
          return try JSON(parsing: old)
        }
        guard isNewer else { throw CofferError.wrongFilePassword }
        let key = try ForeignKey.pbkdf2(
          password, salt: Array(bytes[4..<16]), rounds: rounds, hash: .sha1)
        return try JSON(parsing: ForeignSeal.aesGCM.open(bytes[16...], key: key))
      }
    } catch let error as CofferError
      where !isNewer && importer.options.format == nil
      && [.locked, .wrongPassword].contains(error.kind)
    {
      let text = "It is not an export that Coffer knows by its content."
      let unknown =
        error.kind == .locked
        ? CofferError(.invalid, text, remedy: .giveAndOTPPassword)
        : CofferError(.wrongPassword, "\(text) If it is a backup of andOTP, the password is wrong.")
      throw unknown.adding(remedy: .nameFormat).adding(remedy: .storeAsItIs)
    }
  }
}

extension ImportFile {
  /// Whether it is small and begins as random bytes would: with many values, of both halves.
  fileprivate var looksEncrypted: Bool {
    let head = head.prefix(256)
    return !isZip && hasSize(in: ForeignSeal.overhead...(16 << 20)) && !mayBeText
      && 2 * Set(head).count > head.count && 4 * head.count(where: { $0 >= 128 }) > head.count
  }
}
