import CofferCredentials
import CofferModel
import CofferSystem

/// One value of a record's `custom_fields`, whose keys are `$TYPE:LABEL:NUMBER`, the start of that,
/// or in old records only a label.
struct KeeperField {
  /// The others, such as `secret`, `pinCode` and `accountNumber`, are secrets.
  private static let kinds: [String: FieldKind] = inverted([
    .text: "text multiline name address host login checkbox dropdown wifiEncryption isSSIDHidden",
    .email: "email", .phone: "phone", .url: "url", .date: "date birthDate expirationDate",
  ])

  /// Empty in an old record.
  let type: String
  let label: String
  let value: JSON

  init(_ key: String, _ value: JSON) {
    self.value = value
    var parts = key.dropFirst().split(separator: ":", omittingEmptySubsequences: false)
    guard key.hasPrefix("$"), parts[0].first?.isLetter == true else {
      (type, label) = ("", key)
      return
    }
    type = String(parts.removeFirst())
    if parts.count > 1, Int(parts[parts.count - 1]) != nil { parts.removeLast() }
    label = parts.joined(separator: ":")
  }

  /// Whether it is the text of a secure note.
  var isNote: Bool { type == "note" && label.isEmpty && value.text != nil }

  /// Keeper's own labels are written `dateIssued`.
  private var name: String {
    guard label.isEmpty else {
      return label.first?.isLowercase == true && !label.contains(" ") && !type.isEmpty
        ? label.spaced : label
    }
    return ["text", "multiline", ""].contains(type) ? ImportedRecord.unnamed : type.spaced
  }

  /// One for each thing that a person would copy.
  func labelled(in owner: ItemType) -> [Labelled] {
    let kind = type.isEmpty ? nil : Self.kinds[type] ?? .secret
    var (key, text) = (name, value.text)
    switch type {
    case "name":
      text = text ?? value.joining("first middle last", by: " ")
      if label.isEmpty { key = "full name" }
    case "address": text = text ?? value.joining("street1 street2 city state zip country", by: ", ")
    case "host": text = text ?? value.joining("hostName port", by: ":")
    case "phone":
      let notes = value.joining("type region", by: ", ").nonEmpty.map { " (\($0))" } ?? ""
      text = text ?? value.joining("number ext", by: " ext. ").nonEmpty.map { $0 + notes }
    case "securityQuestion":
      let question = value["question"].text?.nonEmpty ?? name
      guard value["answer"].text?.nonEmpty != nil else {
        return [Labelled(name, value["question"].text, kind: .secret)]
      }
      return [Labelled("answer", label: question, value["answer"].text, kind: .secret)]
    case _ where kind == .date:
      text = value.int.map { Instant(seconds: Int64($0 / 1000)).dayBegun } ?? text
    case _ where value.isObject:
      return Labelled.all(in: value).map { Labelled($0.key, label: $0.label.spaced, $0.value) }
    case "wifiEncryption": key = "encryption"
    case "accountNumber" where label.isEmpty && owner != .bank: key = "number"
    default: break
    }
    return [Labelled(key, label: name, text, kind: kind)]
  }
}

extension ImportedRecord {
  /// Takes what needs more than a name, and returns the rest.
  mutating func read(keeperField field: KeeperField) -> [Labelled] {
    let value = field.value
    switch field.type {
    case "oneTimeCode", "otp": setCode(value.text)
    case "" where field.label == "TFC:Keeper": setCode(value.text)
    case "url": urls.append(value.text ?? "")
    case "passkey": setPasskey(written: value.bytes[...].text) { try Passkey(keeper: value) }
    default: return field.labelled(in: type)
    }
    return []
  }
}

extension Passkey {
  /// Its key is a JSON Web Key.
  fileprivate init(keeper json: JSON) throws {
    func bytes(_ json: JSON) -> [UInt8] { json.text.flatMap([UInt8].init(base64:)) ?? [] }
    let key = json["privateKey"]
    try self.init(
      relyingParty: json["relyingParty"].text ?? "", credentialID: bytes(json["credentialId"]),
      userHandle: bytes(json["userId"]),
      privateKey: Self.keyOnP256(bytes(key["d"]), x: bytes(key["x"]), y: bytes(key["y"])))
    userName = json["username"].text ?? ""
    counter = UInt32(clamping: json["signCount"].int ?? 0)
  }
}
