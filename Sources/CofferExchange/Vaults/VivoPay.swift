import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The backup of a VivoPay wallet: its phrase under ChaCha20-Poly1305. Nothing marks it.
  static let vivoPay = ImportFormat("vivopay") { _ in
    false
  } read: { file, importer in
    // Bytes that have been through a message or a clipboard are in hex or base64.
    let text = (try? file.text())?[...].text.trimmed.nonEmpty
    let box = try text.flatMap { [UInt8](hex: $0.utf8) ?? [UInt8](base64: $0) } ?? file.bytes()
    guard box.count > ForeignSeal.overhead else { throw Malformed() }
    let phrase = try importer.unsealed { password in
      // The key is the text of the first 32 hex digits of the password's hash.
      let digits = CodeHash.sha256.key([], password).withCopy { $0.prefix(16).hex }
      return try ForeignSeal.chachaPoly.open(box[...], key: SecretBytes(copying: digits.utf8))
    }
    try importer.record("the phrase") {
      guard let text = String(validating: phrase, as: UTF8.self) else { throw Malformed() }
      var record = ImportedRecord(.wallet, title: "VivoPay")
      let canonical = try? Wallet.canonical(phrase)
      record.set("phrase", canonical?[...].text ?? text)
      if canonical == nil {
        record.warnings.append(
          "Its words are not a standard English recovery phrase (BIP39), so Coffer cannot check them. They are kept as they are."
        )
      }
      return record
    }
  }
}
