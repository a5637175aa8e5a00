import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// Refuses what Coffer knows and does not read, before a format with weak marks can mistake it.
  static let unread = ImportFormat("unread") { file in
    UnreadFormat.all.contains { $0.recognizes(file) }
  } read: { file, _ in
    guard let format = UnreadFormat.all.first(where: { $0.recognizes(file) }) else {
      throw CofferError.notThatFormat
    }
    throw CofferError(
      .invalid, "It is \(format.what), which Coffer does not read. \(format.instead)")
  }
}

/// A kind of file that people try to import, with what works instead.
private struct UnreadFormat: Sendable {
  typealias Mark = @Sendable (ImportFile) -> Bool

  let what: String
  let instead: String
  let recognizes: Mark

  init(_ what: String, _ recognizes: @escaping Mark, _ instead: String) {
    (self.what, self.recognizes, self.instead) = (what, recognizes, instead)
  }

  private static let asCSV = "Export a CSV file from that program, and import that."
  private static let byKeePass = "Import it into KeePass 2, and then import the KDBX file."
  private static let asTable =
    "Put its entries in a CSV file with the columns title, username, password and url, and import that."

  /// The particular ones come first.
  static let all = exports + stores + documents

  private static let exports: [UnreadFormat] = [
    .init(
      "Dashlane's old JSON", json("AUTHENTIFIANT"),
      "Export CSV from Dashlane, and import the ZIP file."),
    .init("Blur's JSON", json("dntmeExport"), asCSV),
    .init(
      "FreeOTP+'s JSON", json("tokenOrder"), "Export a list of key URIs from it, and import that."),
    .init("an encrypted export of Padlock or Passman", json("adata", "ct"), asCSV),
    .init(
      "Passman's JSON", { !($0.outline.elements.first?["credential_id"] ?? .null).isNull }, asCSV),
    .init("Passky's JSON", json("encrypted", "passwords"), asCSV),
    .init("Psono's JSON", isPsono, asCSV),
    .init("Revelation's XML", root("revelationdata"), byKeePass),
    .init("KeePass 1's XML", root("pwlist"), byKeePass),
    .init("the XML of Figaro's Password Manager", root("FPM"), asTable),
    .init("KWallet's XML", root("wallet"), asTable),
    .init(
      "a web page that Clipperz exported", { $0.xmlRoot == "html" && has("<title>Clipperz")($0) },
      asTable),
    .init(
      "a listing of an Apple keychain", starts("keychain: \""),
      "Export a CSV file from Passwords or Safari, and import that."),
    .init("Passpie's YAML", starts("credentials:\n", "credentials:\r"), asTable),
    .init(
      "Kaspersky's text export", { has("\nWebsite name: ")($0) && starts("Websites")($0) },
      byKeePass),
    .init(
      "a connection of NetworkManager", starts("[connection]"), "Add its password as a Wi-Fi item."),
  ]

  private static let stores: [UnreadFormat] = [
    .init(
      "a database of Password Safe", { magic("PWS3")($0) || named(".psafe3", ".psafe4")($0) },
      "Export XML from Password Safe, and import that."),
    .init(
      "a vault of 1Password", named(".opvault", ".agilekeychain"),
      "Export a 1PUX or 1PIF file from 1Password, and import that."),
    .init(
      "a vault or a backup of Enpass", named(".enpassdb", ".enpassbackup", ".walletx"),
      "Export JSON from Enpass, and import that."),
    .init(
      "a secure archive of Dashlane", named(".dash"),
      "Export CSV from Dashlane, and import the ZIP file."),
    .init("a vault of Buttercup", magic("b~>buttercup"), asCSV),
    .init("a file of Revelation", magic("rvl\0"), "Export XML from Revelation. \(byKeePass)"),
    .init(
      "a keyring of GNOME", { magic("GnomeKeyring\n")($0) || starts("[keyring]")($0) }, asTable),
    .init(
      "an Apple keychain", magic("kych\0"),
      "Export a CSV file from Passwords or Safari, and import that."),
    .init(
      "Firefox's own store of logins", json("logins", "nextId"),
      "Export a CSV file from Firefox's page of passwords, and import that."),
    .init("a program's own database", magic("SQLite format 3\0"), asCSV),
    .init(
      "a file that OpenPGP has encrypted", { $0.folder == nil && named(".gpg", ".pgp")($0) },
      "If it is an entry of pass, import its folder. If not, decrypt it with gpg, and import the result."
    ),
  ]

  private static let documents: [UnreadFormat] = [
    .init("a spreadsheet", isSpreadsheet, "Save it as a CSV file in UTF-8, and import that."),
    .init("a document", { magic("%PDF-", "{\\rtf")($0) || packs("word/document.xml")($0) }, asCSV),
    .init("a web page", { $0.xmlRoot?.lowercased() == "html" }, asCSV),
    .init(
      "another program's XML", { starts("<?xml", "<!DOCTYPE")($0) && $0.xmlRoot != nil }, asCSV),
    .init(
      "a compressed archive that is not ZIP", isCompressed, "Unpack it, and import what is in it."),
    .init("JSON with a record on each line", isJSONLines, asCSV),
  ]

  // MARK: Marks

  private static func json(_ keys: String...) -> Mark {
    { file in keys.allSatisfy { !file.outline[$0].isNull } }
  }

  private static func root(_ name: String) -> Mark { { $0.xmlRoot == name } }

  private static func starts(_ texts: String...) -> Mark {
    { file in texts.contains { file.start.starts(with: $0.utf8) } }
  }

  private static func has(_ text: String) -> Mark { { Array($0.start).includes(Array(text.utf8)) } }

  private static func magic(_ marks: String...) -> Mark {
    { file in marks.contains { file.head.starts(with: $0.utf8) } }
  }

  private static func packs(_ path: String) -> Mark { { $0.entries.contains { $0.path == path } } }

  /// For what is encrypted from its first byte, or is a folder.
  private static func named(_ suffixes: String...) -> Mark {
    { file in
      let name = file.name.folderNames().last?.lowercased() ?? ""
      return suffixes.contains(where: name.hasSuffix)
    }
  }

  private static let isPsono: Mark = { file in
    ([file.outline] + file.outline["folders"].elements).flatMap { $0["items"].elements }
      .contains { $0["type"].text == "website_password" }
  }

  private static let isSpreadsheet: Mark = { file in
    packs("xl/workbook.xml")(file) || packs("content.xml")(file) && named(".ods")(file)
      || file.head.starts(with: [0xd0, 0xcf, 0x11, 0xe0]) && named(".xls", ".xlsx")(file)
  }

  /// gzip, 7-Zip, xz and RAR.
  private static let isCompressed: Mark = { file in
    let marks: [[UInt8]] = [
      [0x1f, 0x8b, 8], [0x37, 0x7a, 0xbc, 0xaf], [0xfd, 0x37, 0x7a, 0x58], Array("Rar!".utf8),
    ]
    return marks.contains { file.head.starts(with: $0) }
  }

  private static let isJSONLines: Mark = { file in
    let lines = file.start.split(separator: 10, maxSplits: 2).prefix(2)
    return lines.count == 2
      && lines.allSatisfy { (try? JSON(parsing: Array($0)))?.isObject == true }
  }
}
