import CofferCodecs
import CofferModel
import CofferSystem

extension ImportFormat {
  /// JSON, or the ZIP archive of JSON and attachments that Keeper Commander makes.
  static let keeper = ImportFormat("keeper") { file in
    let json = file.outline
    return json["shared_folders"].array != nil
      || json["records"].elements.contains { record in
        ["$type", "login", "login_url", "custom_fields"].contains { !record[$0].isNull }
      }
      || file.entries.contains { $0.path == "export.json" }
        && file.entries.contains { $0.path.hasPrefix("files/") }
  } read: { file, importer in
    if file.outline.isNull && csv.recognizes(file) { return try csv.read(file, importer) }
    let data = file.entries.first { $0.path == "export.json" }
    let json = try (data.map { try importer.unpack($0, from: file) } ?? file).json()
    let records = json["records"].elements
    guard json["records"].array != nil || json["shared_folders"].array != nil else {
      throw CofferError.notThatFormat
    }
    let titles = Dictionary(records.map { ($0["uid"].text ?? "", $0["title"].text) }) { a, _ in a }
    let files = Dictionary(file.entries.map { ($0.path, $0) }) { first, _ in first }
    var claimed: Set = [data?.path]
    for (index, item) in records.enumerated() {
      try importer.record("record \(index + 1)", titled: item["title"].text) {
        var record = try ImportedRecord(keeper: item)
        for id in item["references"].members.flatMap(\.value.texts) {
          record.add("linked item", titles[id, default: nil], kind: .text)
        }
        for attachment in item["attachments"].elements {
          let entry = files["files/" + (attachment["file_uid"].text ?? "")]
          record.attach(
            attachment["name"].text, ifThere: try entry.map { try importer.payload($0, in: file) })
          claimed.insert(entry?.path)
        }
        return record
      }
    }
    for entry in file.entries where !claimed.contains(entry.path) {
      try importer.takeAsFile(entry, from: file)
    }
    for folder in json["shared_folders"].elements { importer.folder(folder["path"].keeperPath) }
  }
}

extension ImportedRecord {
  private static let keeperTypes: [String: ItemType] = inverted([
    .login: "login general", .card: "bankCard", .bank: "bankAccount", .passport: "passport",
    .identity: "contact address ssnCard birthCertificate", .wifi: "wifiCredentials",
    .licence: "driverLicense softwareLicense", .ssh: "sshKeys", .note: "encryptedNotes",
  ])

  fileprivate init(keeper item: JSON) throws {
    guard item["title"].text != nil || item["login"].text != nil else {
      throw CofferError.notARecord
    }
    let (kind, password) = (item["$type"].text ?? "login", item["password"].text?.nonEmpty)
    self.init(
      Self.keeperTypes[kind] ?? (password == nil ? .note : .login), title: item["title"].text)
    (username, urls) = (item["login"].text ?? "", [item["login_url"].text ?? ""])
    modified = item["last_modified"].date
    place(
      in: item["folders"].elements.map { $0["shared_folder"].keeperPath + $0["folder"].keeperPath })
    put(type == .ssh ? "passphrase" : "password", password)
    let fields = item["custom_fields"].members.flatMap { key, value in
      (value.array ?? [value]).map { KeeperField(key, $0) }
    }
    let notes = fields.filter(\.isNote).map(\.value.text) + [item["notes"].text]
    set("notes", notes.compactMap { $0?.nonEmpty }.joined(separator: "\n\n"))
    put(fields.filter { !$0.isNote }.flatMap { read(keeperField: $0) })
    if type == .ssh { completeSSHKey() }
    if ["file", "photo"].contains(kind) && item["attachments"].isNull {
      warnings.append(
        Message("Keeper leaves the files of a record out of this export.", remedy: .attachFile))
    }
  }
}

extension JSON {
  /// A backslash parts the names, and two stand for one.
  fileprivate var keeperPath: [String] {
    (text ?? "").replacing("\\\\", with: "\0").split(separator: "\\").map {
      String($0).replacing("\0", with: "\\").trimmed
    }
  }
}
