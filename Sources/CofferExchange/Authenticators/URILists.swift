import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// One `otpauth://` or `otpauth-migration://` URI to a line, among comments that start with `#`.
  static let otpauth: ImportFormat = ImportFormat("otpauth") { file in
    let lines = file.start.text.lines.map(\.listed).filter { !$0.isEmpty }
    guard let first = lines.firstIndex(where: \.isCodeURI) else { return false }
    if first > 0 && csv.recognizes(file) { return false }
    // A line of a note in a CSV or XML file comes after a quote or a tag.
    return !lines[..<first].contains { $0.contains(where: "\"<".contains) }
  } read: { file, importer in
    try importer.list(file.text()[...].text)
  }

  /// Ente Auth's encrypted export. Within it is a list of URIs, as its plain export is.
  static let ente: ImportFormat = ImportFormat("ente") { file in
    file.outline["kdfParams"].isObject && file.outline["encryptedData"].text != nil
  } read: { file, importer in
    guard file.start.first == UInt8(ascii: "{") else { return try otpauth.read(file, importer) }
    let export = try file.json()
    try export["version"].requireVersion(upTo: 1)
    let cost = export["kdfParams"]
    let (salt, sealed) = (try cost["salt"].base64(), try export["encryptedData"].base64())
    let list = try importer.unsealed { password in
      let key = try ForeignKey.argon2(
        .id, password, salt: salt, kibibytes: (cost["memLimit"].int ?? 0) / 1024,
        passes: cost["opsLimit"].int ?? 0, lanes: 1)
      return try ForeignSeal.open(
        stream: sealed, header: export["encryptionNonce"].base64(), key: key)
    }
    try importer.list(list[...].text)
  }

  /// A picture of one or more QR codes.
  static let qr = ImportFormat("qr") { file in
    QRPicture.isPicture(file.head)
  } read: { file, importer in
    let all = try QRPicture.codes(in: file.bytes()[...], until: importer.options.stop)
    guard all.contains(where: \.isCodeURI) else {
      throw CofferError(
        .invalid, "Its QR code is not that of a one-time code.", remedy: .storeAsItIs)
    }
    for (index, text) in all.enumerated() {
      if text.isCodeURI {
        try importer.uri(text, at: "QR code \(index + 1)")
      } else {
        importer.warn("QR code \(index + 1) is not that of a one-time code, and was left out.")
      }
    }
  }
}

extension Importer {
  fileprivate func list(_ text: String) throws {
    let lines = text.lines.map(\.listed)
    // What stands above the first URI is a heading.
    let start = lines.firstIndex { CodeURI($0) != nil }
    guard start != nil || lines.allSatisfy(\.isEmpty) else { throw CofferError.notThatFormat }
    for (index, line) in lines.enumerated() where !line.isEmpty {
      if index < start ?? 0 {
        warn("Line \(index + 1) is not a URI, and was taken for a heading.")
      } else {
        for text in line.uris { try uri(text, at: "line \(index + 1)") }
      }
    }
  }

  fileprivate func uri(_ text: String, at place: String) throws {
    let uri = CodeURI(text)
    if let uri, uri.scheme == "otpauth-migration" { return try migration(uri, at: place) }
    try record(place, titled: uri?.name) {
      // A stray word is not a bare secret.
      guard let uri else { throw CofferError(.invalid, "It is not an otpauth:// URI. Correct it.") }
      var record = ImportedRecord(try OneTimeCode(parsing: text))
      if let display = try uri.parameter("codedisplay") { record.set(enteDisplay: display) }
      return record
    }
  }
}

extension ImportedRecord {
  /// What Ente keeps beside a code, as JSON in a parameter of its URI.
  fileprivate mutating func set(enteDisplay text: String) {
    guard let display = try? JSON(parsing: Array(text.utf8)) else {
      return add("codeDisplay", text)
    }
    (isFavorite, isTrashed) = (display["pinned"].isTrue, display["trashed"].isTrue)
    tags = display["tags"].texts
    set("notes", display["note"].text)
  }
}

extension String {
  fileprivate var isCodeURI: Bool { CodeURI(self)?.holdsCodes == true }

  /// A line without what a spreadsheet puts round it. Empty if it is a comment.
  fileprivate var listed: String {
    var line = drop { $0.isWhitespace || $0 == "\u{feff}" }
    while let last = line.last, last.isWhitespace || ",;".contains(last) { line.removeLast() }
    if line.count > 1, line.first == "\"", line.last == "\"" { line = line.dropFirst().dropLast() }
    return line.first == "#" ? "" : String(line)
  }

  /// The URIs of a line. Early versions of Ente put them all on one, and files that were joined
  /// with no line end between them have two on one.
  fileprivate var uris: [String] {
    let bytes = Array(utf8)
    let starts = bytes.indices.dropFirst().filter { index in
      bytes[index] == UInt8(ascii: "o") && bytes[index - 1] != UInt8(ascii: "-")
        && ["otpauth://", "otpauth-migration://"].contains { bytes[index...].starts(with: $0.utf8) }
    }
    return zip([0] + starts, starts + [bytes.count]).map { bytes[$0..<$1].text.listed }
  }
}
