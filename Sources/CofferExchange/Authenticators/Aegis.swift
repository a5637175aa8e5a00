import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// An Aegis vault, as `docs/vault.md` of its source describes it.
  static let aegis = ImportFormat("aegis") { file in
    file.outline["db"]["entries"].array != nil
      || file.outline["header"].isObject && file.outline["db"].text != nil
  } read: { file, importer in
    let vault = try file.json()
    try vault["version"].requireVersion(upTo: 1)
    let content = try vault["db"].text == nil ? vault["db"] : Aegis.open(vault, importer)
    try content["version"].requireVersion(upTo: 3)
    let groups = content["groups"].namesByID("uuid")
    try importer.accounts(in: content["entries"], titledBy: "issuer", "name") {
      try Aegis.record($0, groups: groups)
    }
  }
}

private enum Aegis {
  /// A vault has a slot for its password, and may have one for that of its backups.
  private static let slotLimit = 8

  static func record(_ entry: JSON, groups: [String: String]) throws -> ImportedRecord {
    let info = entry["info"]
    var record = ImportedRecord(
      try OneTimeCode(
        kind: entry["type"], secret: info["secret"], algorithm: info["algo"],
        digits: info["digits"], period: info["period"], counter: info["counter"],
        issuer: entry["issuer"].text, account: entry["name"].text))
    record.tags = entry["groups"].texts.compactMap { groups[$0] } + [entry["group"].text ?? ""]
    record.isFavorite = entry["favorite"].isTrue
    record.set("notes", entry["note"].text)
    if let icon = try? entry["icon"].base64(), !icon.isEmpty {
      let isVector = entry["icon_mime"].text == "image/svg+xml"
      record.attach("icon." + (isVector ? "svg" : icon.fileExtension), Payload(bytes: icon))
    }
    record.add(
      all: entry,
      except: [
        "type", "uuid", "name", "issuer", "note", "icon", "icon_mime", "icon_hash", "favorite",
        "info", "group", "groups",
      ])
    return record
  }

  static func open(_ vault: JSON, _ importer: Importer) throws -> JSON {
    let slots = vault["header"]["slots"].elements.filter { $0["type"].int == 1 }
    guard (1...slotLimit).contains(slots.count) else {
      throw CofferError(
        .invalid,
        "It has \(slots.count) password slots, and must have 1 to \(slotLimit). Export it again with a password."
      )
    }
    let key = try importer.unsealed { password in
      for slot in slots {
        let key = try ForeignKey.scrypt(
          password, salt: hex(slot["salt"]), n: slot["n"].int ?? 0, r: slot["r"].int ?? 0,
          p: slot["p"].int ?? 0)
        let box = try join(hex(slot["key"]), slot["key_params"])
        if let master = try? ForeignSeal.aesGCM.unwrap(box, key: key) { return master }
      }
      throw CofferError.wrongFilePassword
    }
    let box = try join(vault["db"].base64(), vault["header"]["params"])
    return try JSON(parsing: ForeignSeal.aesGCM.open(box, key: key))
  }

  private static func join(_ ciphertext: [UInt8], _ parameters: JSON) throws -> ArraySlice<UInt8> {
    let (nonce, tag) = (try hex(parameters["nonce"]), try hex(parameters["tag"]))
    return (nonce + ciphertext + tag)[...]
  }

  private static func hex(_ json: JSON) throws -> [UInt8] {
    guard let bytes = json.text.flatMap({ [UInt8](hex: $0.utf8) }) else { throw Malformed() }
    return bytes
  }
}

extension JSON {
  /// The `name` of each object in a list, by the value of another key.
  func namesByID(_ key: String) -> [String: String] {
    Dictionary(elements.map { ($0[key].text ?? "", $0["name"].text ?? "") }) { first, _ in first }
  }
}
