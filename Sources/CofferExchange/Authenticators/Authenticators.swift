import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

// What the formats of authenticators share. Each account becomes an item of the type `otp`. What an
// app keeps for its own screen, such as positions and counts of use, is left behind: it would make
// the same account look new in every export.

extension ImportFormat {
  static let authenticators: [ImportFormat] = [
    .aegis, .twoFAS, .ente, .protonAuthenticator, .raivo, .chronos, .qr, .otpauth, .zipped, .andOTP,
  ]

  /// An archive with one JSON file in it, as Chronos and Raivo make. If it is encrypted, only its
  /// password can tell whose it is.
  private static let zipped: ImportFormat = ImportFormat("zip") { file in
    file.entries.count(where: { $0.name.isJSONName }) == 1
  } read: { file, importer in
    let inner = try importer.unzipped(file)
    guard !inner.isZip, let format = importer.formats.first(where: { $0.recognizes(inner) }) else {
      try inner.requireSound()
      throw CofferError(
        .invalid, "The JSON file in it is not an export that Coffer knows.", remedy: .seeFormats)
    }
    try format.read(inner, importer)
  }
}

extension Importer {
  /// The one JSON file of a ZIP archive, or else the file itself.
  func unzipped(_ file: ImportFile) throws -> ImportFile {
    guard file.isZip else { return file }
    let entries = try file.zip().entries
    guard let json = entries.first(where: { $0.name.isJSONName }) else {
      throw CofferError.notThatFormat
    }
    // Chronos and Raivo add a page that shows the same accounts.
    for other in entries where other.path != json.path && !other.name.hasSuffix(".html") {
      warn("'\(other.path.utf8.printable)' in it was left out. Unpack it to import it.")
    }
    return try unpack(json, from: file)
  }

  /// Takes each element of a list as one record.
  ///
  /// - Parameter titleKeys: The keys whose values name a record that fails.
  func accounts(in list: JSON, titledBy titleKeys: String..., make: (JSON) throws -> ImportedRecord)
    throws
  {
    guard let entries = list.array else { throw CofferError.notThatFormat }
    for (index, entry) in entries.enumerated() {
      let title = titleKeys.compactMap { entry[$0].text?.nonEmpty }.joined(separator: ": ")
      try record("item \(index + 1)", titled: title) { try make(entry) }
    }
  }
}

extension ImportedRecord {
  /// Titled by its issuer, with its account as the user name.
  init(_ code: OneTimeCode) {
    self.init(.otp, title: code.label.issuer.nonEmpty ?? code.label.account)
    username = code.label.account
    set(code)
  }
}

extension OneTimeCode {
  /// Checks settings that are JSON values. One that is null has its usual value.
  init(
    kind: JSON, secret: JSON, algorithm: JSON, digits: JSON, period: JSON, counter: JSON,
    issuer: String?, account: String?
  ) throws {
    // A list or an object is a wrong setting, and must not pass for a missing one.
    func text(_ json: JSON) -> String? { json.isNull ? nil : json.text ?? "?" }
    let issuer = issuer?.trimmed ?? ""
    let account = (account ?? "").trimmingPrefix(issuer.isEmpty ? "" : issuer + ":")
    // Apps with no kind for Steam mark it by its name and its length.
    let isSteam = issuer == "Steam" && digits.int == 5
    try self.init(
      kind: isSteam ? "steam" : text(kind), secret: text(secret) ?? "", algorithm: text(algorithm),
      digits: text(digits), period: text(period), counter: text(counter),
      label: AccountLabel(issuer: issuer, account: String(account)))
  }
}

extension JSON {
  /// Throws if this version number is above the newest that is known, whose meaning may differ.
  func requireVersion(upTo newest: Int) throws {
    guard let version = int, version > newest else { return }
    throw CofferError(
      .invalid,
      "It is in version \(version) of its format, and Coffer reads up to \(newest). Export a list of otpauth URIs instead."
    )
  }
}

extension String {
  fileprivate var isJSONName: Bool { lowercased().hasSuffix(".json") }
}
