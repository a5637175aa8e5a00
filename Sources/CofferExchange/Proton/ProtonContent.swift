import CofferCodecs
import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportedRecord {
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
        field["data"]["content"].text ?? field["data"]["timestamp"].text ?? field.text)
    }
  }
}

extension Passkey {
  /// PKCS #8 for a key on P-256, up to its scalar, and between that and its point.
  private static let keyFrame = [
    "308187020100301306072a8648ce3d020106082a8648ce3d030107046d306b0201010420", "a14403420004",
  ].map { [UInt8](hex: $0.utf8) ?? [] }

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
      privateKey: SecretBytes(
        copying: [Self.keyFrame[0], parts[0], Self.keyFrame[1], parts[1], parts[2]].flatMap { $0 }))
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
