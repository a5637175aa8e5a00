import CofferModel
import CofferSystem

extension ImportFormat {
  /// The export of 1Password 7 and before: a file, or a folder that has `data.1pif` and the
  /// attachments, which may be in a ZIP archive.
  static let onePIF = ImportFormat("1pif") { file in
    guard file.folder == nil, !file.isZip else { return OnePIFBundle.recognizes(file) }
    return OnePIF.recognizes(file.start)
  } read: { file, importer in
    var bundle = try OnePIFBundle(file, importer)
    let records = OnePIF.records(in: try bundle.data.text())
    guard records.contains(where: { $0.json.isObject }) || OnePIF.recognizes(bundle.data.start)
    else { throw CofferError.notThatFormat }
    let groups = records.map(\.json).filter { $0["typeName"].text == "system.folder.Regular" }
    let folders = FolderPaths(groups, parent: "folderUuid")
    // The rest of `system` is saved searches, and the marks of items that were erased.
    for (line, json) in records where json["typeName"].text?.hasPrefix("system.") != true {
      let title = json["title"].text ?? json["overview"]["title"].text
      try importer.record("line \(line)", titled: title) {
        var record = try ImportedRecord(onePIF: json, title: title)
        record.folder = folders[json["folderUuid"].text ?? json["folder"].text]
        for attachment in bundle.takeAttachments(of: json["uuid"].text ?? "") {
          record.attach(attachment.name, try attachment.read())
        }
        return record
      }
    }
    for attachment in bundle.attachments {
      try importer.takeAsFile(attachment.path, attachment.read)
    }
    for group in groups where !group["trashed"].isTrue {
      importer.folder(folders[group["uuid"].text])
    }
  }
}

/// Objects in JSON, with a line such as `***5642bee8-a5ff-11dc-8314-0800200c9a66***` between them.
private enum OnePIF {
  /// Whether it starts with such a line, or with an object that has a member of 1Password's.
  static func recognizes(_ start: ArraySlice<UInt8>) -> Bool {
    struct Found: Error {}
    if isSeparator(start.prefix { $0 != 10 }) { return true }
    var reader = reader(of: start)
    do {
      try reader.members { key, reader in
        if ["typeName", "secureContents", "overview"].contains(key) { throw Found() }
        try reader.skipValue()
      }
    } catch { return error is Found }
    return false
  }

  /// Each with the line after which it starts. Null stands for one that is damaged.
  static func records(in text: [UInt8]) -> [(line: Int, json: JSON)] {
    let lines = Array(text.split(separator: 10, omittingEmptySubsequences: false).enumerated())
    var records: [(line: Int, json: JSON)] = []
    for part in lines.split(whereSeparator: { isSeparator($0.element) }) {
      guard let first = part.first(where: { $0.element.contains { $0 > 32 } }), let last = part.last
      else { continue }
      var reader = reader(of: text[first.element.startIndex..<last.element.endIndex])
      do {
        while try reader.isAt("{") { records.append((first.offset + 1, try reader.value())) }
        try reader.requireEnd()
      } catch { records.append((first.offset + 1, .null)) }
    }
    return records
  }

  private static func isSeparator(_ line: ArraySlice<UInt8>) -> Bool {
    guard line.count < 100 else { return false }
    let mark = line.text.trimmed
    return mark.utf8.count == 42 && mark.hasPrefix("***") && mark.hasSuffix("***")
  }

  private static func reader(of text: ArraySlice<UInt8>) -> JSONReader {
    let region = ByteRegion(Array(text))
    return JSONReader(region.stream(), of: UTF8Text(region: region))
  }
}

extension ImportedRecord {
  /// The numbers that 1PUX has for them. Newer categories go by their numbers here too.
  private static let onePIFCategories = [
    "webforms.WebForm": 1, "wallet.financial.CreditCard": 2, "securenotes.SecureNote": 3,
    "identities.Identity": 4, "passwords.Password": 5, "wallet.computer.License": 100,
    "wallet.financial.BankAccountUS": 101, "wallet.computer.Database": 102,
    "wallet.government.DriversLicense": 103, "wallet.government.HuntingLicense": 104,
    "wallet.government.Passport": 106, "wallet.government.SsnUS": 108,
    "wallet.computer.Router": 109, "wallet.computer.UnixServer": 110,
  ]

  /// On a Mac an item has `secureContents`, and on Windows an `overview` and `details`.
  fileprivate init(onePIF item: JSON, title: String?) throws {
    let contents = item["secureContents"].isObject ? item["secureContents"] : item["details"]
    guard contents.isObject || title != nil && item["encrypted"].isNull else {
      throw CofferError.damagedFile("It is damaged, cut short or encrypted.")
    }
    let name = item["typeName"].text ?? item["category"].text ?? "1"
    let usual = name.hasPrefix("wallet.onlineservices.") ? 1 : 3
    self.init(
      ItemType(onePassword: Self.onePIFCategories[name] ?? Int(name) ?? usual), title: title)
    let (overview, open) = (item["overview"], item["openContents"])
    let sites = [contents, item, overview].flatMap { $0["URLs"].elements }
    urls =
      [item["location"].text ?? overview["url"].text ?? ""]
      + sites.compactMap { $0["url"].text ?? $0["u"].text }
    if [open, item, overview].contains(where: { $0["scope"].text == "Never" }) { offerNowhere() }
    tags = [open, item, overview].flatMap { $0["tags"].texts }
    isFavorite = [item["faveIndex"], open["faveIndex"], item["fave"]].contains { $0.int ?? 0 > 0 }
    isTrashed = item["trashed"].isTrue
    created = item["createdAt"].date ?? item["created"].date
    modified = item["updatedAt"].date ?? item["updated"].date
    let unknown = contents["unknown_details"]
    let fields = [contents, unknown].flatMap { details in
      OnePasswordField.all(in: details) {
        OnePasswordField(id: $0["n"].text, title: $0["t"].text, $0["k"].text ?? "", $0["v"])
      }
    }
    let loose = OnePasswordField.members(of: contents, beside: fields)
    let details = contents.members.filter { $0.key != "password" } + unknown.members
    read(onePassword: .object(details), form: contents["fields"], fields: fields + loose)
  }
}

extension OnePasswordField {
  /// The members of an item's contents that are no field, or that serve to fill forms.
  private static let structure = Set(
    words(
      """
      sections fields URLs notesPlain passwordHistory unknown_details unknown_overview customIcon
      htmlAction htmlID htmlMethod htmlName htmlForm backupKeys
      """))
  private static let titles = [
    "reminderq": "reminder question", "remindera": "reminder answer", "path": "location",
    "homephone": "home phone", "cellphone": "mobile phone", "busphone": "work phone",
  ]

  /// The oldest items have their fields as plain members, with dates and addresses in parts. Newer
  /// ones repeat the fields of their sections so, and those are left out.
  fileprivate static func members(of contents: JSON, beside fields: [Self]) -> [Self] {
    let given = fields.filter { !$0.value.isNull }
    let values = Dictionary(given.map { ($0.id, $0.value) }) { first, _ in first }
    let parts = Set(given.flatMap { $0.value.members.compactMap(\.value.text) })
    let all = Dictionary(contents.members) { first, _ in first }
    return contents.members.compactMap { key, value in
      let suffix = ["_yy", "_mm", "_dd", "phone_local"].first { key.hasSuffix($0) && key != $0 }
      let id = String(key.dropLast(suffix == "phone_local" ? "_local".count : suffix?.count ?? 0))
      let isRepeated =
        values[id].map { suffix != nil || [nil, value.text].contains($0.text) } ?? false
      guard !structure.contains(key), !isRepeated, !value.isNull else { return nil }
      let title = titles[id] ?? id.spaced
      switch suffix {
      case "_yy":
        // An empty date may have a year of seven digits.
        guard let year = value.text, year.count <= 4 else { return nil }
        let (month, day) = (all[id + "_mm"]?.text, all[id + "_dd"]?.text)
        let ofYear = month.map { ($0.count == 1 ? "0" : "") + "\($0)/\(year)" } ?? year
        let date = day.map { "\(year)-\(month ?? "")-\($0)" } ?? ofYear
        return Self(id: id, title: title, "day", .string(date))
      case "_mm" where all[id + "_yy"] != nil, "_dd" where all[id + "_yy"] != nil: return nil
      case "phone_local": return all[id] == nil ? Self(id: id, title: title, "phone", value) : nil
      default:
        let isAddress = words("address1 address2 city state zip country").contains(key)
        guard !isAddress || !parts.contains(value.text ?? "") else { return nil }
        let text = value.text ?? value.bytes[...].text
        let isShown = value.text != nil && key != "password"
        return Self(
          id: key, title: titles[key] ?? key.spaced, isShown ? "string" : "concealed", .string(text)
        )
      }
    }
  }
}
