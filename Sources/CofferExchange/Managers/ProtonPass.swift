import CofferCodecs
import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// A ZIP archive, or the `data.json` or `data.pgp` in it.
  static let protonPass: ImportFormat = ImportFormat("proton-pass") { file in
    file.entries.contains { $0.path.hasSuffix("Proton Pass/data.json") || $0.name == "data.pgp" }
      || file.outline["vaults"].isObject || file.start.starts(with: GnuPG.armor.utf8)
  } read: { file, importer in
    if !file.isZip && csv.recognizes(file) { return try csv.read(file, importer) }
    let entry = file.entries.filter { $0.name == "data.json" || $0.name == "data.pgp" }
      .min { $0.path.count < $1.path.count }
    var data = try entry.map { try importer.unpack($0, from: file) } ?? file
    if data.start.starts(with: GnuPG.armor.utf8) {
      data = try ImportFile(name: data.name, region: GnuPG(for: importer).decrypt(data.region()))
      // The first encrypted exports were a whole archive.
      if data.isZip, !file.isZip { return try protonPass.read(data, importer) }
      // People encrypt other programs' exports so too.
      if !file.isZip, !protonPass.recognizes(data) { return try importer.read(inner: data) }
    }
    guard case .object(let vaults) = try data.json()["vaults"] else {
      throw CofferError.notThatFormat
    }
    let files = Dictionary(file.entries.map { ($0.name, $0) }) { first, _ in first }
    var unclaimed = Set(file.entries.map(\.path)).subtracting([entry?.path ?? ""])
    let items = vaults.flatMap { _, vault in vault["items"].elements.map { (vault["name"], $0) } }
    for (index, (vault, item)) in items.enumerated() {
      try importer.record("item \(index + 1)", titled: item["data"]["metadata"]["name"].text) {
        var record = try ImportedRecord(proton: item)
        record.folder = [vault.text ?? ""]
        for name in item["files"].texts {
          record.attach(
            name, ifThere: try files[name].map { try importer.payload($0, in: file) })
          unclaimed.remove(files[name]?.path ?? "")
        }
        return record
      }
    }
    for entry in file.entries where unclaimed.contains(entry.path) {
      try importer.takeAsFile(entry, from: file)
    }
  }
}

extension ImportedRecord {
  private static let protonTypes: [String: ItemType] = [
    "login": .login, "alias": .login, "wifi": .wifi, "creditCard": .card, "identity": .identity,
    "sshKey": .ssh,
  ]

  fileprivate init(proton item: JSON) throws {
    let data = item["data"]
    guard data.isObject else { throw CofferError.notARecord }
    self.init(
      Self.protonTypes[data["type"].text ?? ""] ?? .note, title: data["metadata"]["name"].text)
    (isFavorite, isTrashed) = (item["pinned"].isTrue, item["state"].int == 2)
    (created, modified) = (item["createTime"].date, item["modifyTime"].date)
    set("notes", data["metadata"]["note"].text)
    read(protonContent: data["content"])
    setUsername(item["aliasEmail"].text, called: "alias")
    read(protonFields: data["extraFields"])
    if type == .ssh { completeSSHKey() }
    urls += data["platformSpecific"]["android"]["allowedApps"].elements.compactMap {
      $0["packageName"].text.map { "androidapp://" + $0 }
    }
  }
}
