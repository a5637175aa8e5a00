import CofferCodecs
import CofferCredentials
import CofferModel
import CofferSystem

extension ImportedRecord {
  private static let protonSecurity = [1: "WPA", 2: "WPA2", 3: "WPA3", 4: "WEP"]
  private static let protonKinds: [String: FieldKind] = ["text": .text, "timestamp": .date]

  /// What an item's type gives it. Proton's CSV has the same in its notes.
  mutating func read(protonContent content: JSON) {
    var rest: [Labelled] = []
    setUsername(content["itemUsername"].text)
    for (key, value) in content.members {
      switch key {
      case "itemUsername", "cardType": break
      case "itemEmail": setUsername(value.text, called: "email")
      case "note": set("notes", value.text)
      case "totpUri": setCode(value.text)
      case "urls": if content["autofillUrls"].elements.isEmpty { read(protonURLs: value) }
      case "autofillUrls": read(protonURLs: value)
      case "security" where value.int != nil: set("security", Self.protonSecurity[value.int ?? 0])
      case "passkeys":
        for json in value.elements {
          setPasskey(written: json.bytes[...].text) { try Passkey(proton: json) }
        }
      default:
        if value.array == nil {
          rest.append(Labelled(key, value.text))
        } else {
          read(protonFields: value)
        }
      }
    }
    put(rest)
  }

  /// Each is a text, or an object that has a rule too.
  mutating func read(protonURLs list: JSON) {
    for each in list.elements {
      add(url: each.text ?? each["url"].text, URLRule(proton: each["mode"]))
    }
  }

  /// Custom fields, or sections of them.
  mutating func read(protonFields fields: JSON) {
    for field in fields.elements {
      read(protonFields: field["sectionFields"])
      setCode(field["data"]["totpUri"].text)
      add(
        field["fieldName"].text,
        field["data"]["content"].text ?? field["data"]["timestamp"].text ?? field.text,
        kind: Self.protonKinds[field["type"].text ?? ""] ?? .secret)
    }
  }
}

extension Passkey {
  /// Its content is MessagePack inside MessagePack, with the key's parameters as COSE numbers them.
  fileprivate init(proton json: JSON) throws {
    func bytes(_ list: JSON) -> [UInt8] {
      list.elements.compactMap { $0.int.flatMap(UInt8.init(exactly:)) }
    }
    guard let packed = json["content"].text.flatMap([UInt8].init(base64:)),
      let content = try? JSON(messagePack: bytes(JSON(messagePack: packed)["c"]))
    else { throw PasskeyError.damaged("content") }
    let parts = [-4, -2, -3].map { label in
      let pair = content["key"]["par"].elements.first { $0.elements.first?["c"].int == label }
      return bytes(pair?.elements.last?["c"] ?? .null)
    }
    try self.init(
      relyingParty: content["rid"].text ?? "", credentialID: bytes(content["cid"]),
      userHandle: bytes(content["uhd"]),
      privateKey: Self.keyOnP256(parts[0], x: parts[1], y: parts[2]))
    counter = UInt32(clamping: content["cnt"].int ?? 0)
    relyingPartyName = json["rpName"].text ?? ""
    (userName, displayName) = (json["userName"].text ?? "", json["userDisplayName"].text ?? "")
    let secrets = content["ext"]["hmac_secret"]
    guard secrets.isObject else { return }
    let hmac: JSON = [
      "algorithm": "hmac-sha256", "credWithUV": .string(bytes(secrets["cred_with_uv"]).base64URL),
      "credWithoutUV": .string(bytes(secrets["cred_without_uv"]).base64URL),
    ]
    extensions = (["hmacCredentials": hmac] as JSON).bytes[...].text
  }
}
