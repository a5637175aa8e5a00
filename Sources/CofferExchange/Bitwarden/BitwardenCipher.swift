import CofferCredentials
import CofferCrypto
import CofferModel
import CofferSystem

/// An item as Bitwarden has it.
///
/// A value that is too long for its own place goes into custom fields, since a part of a password
/// or a key would pass for the whole.
struct BitwardenCipher {
  /// Bitwarden's importer drops any more.
  private static let oldPasswordLimit = 5
  /// For a login's URLs, of which there may be any number.
  private static let urlWeightLimit = 100_000

  private var item: ExportedItem
  private let exporter: Exporter
  /// What has been moved out of its own place.
  private var moved: [BitwardenField] = []
  /// What has no place of its own at any length.
  private var extra: [BitwardenField] = []

  /// One item, or more if it has to be continued.
  static func parts(of item: ExportedItem, in folder: BitwardenFolder?, _ exporter: Exporter)
    -> [JSON]
  {
    var cipher = BitwardenCipher(item: item, exporter: exporter)
    return cipher.parts(in: folder)
  }

  private mutating func parts(in folder: BitwardenFolder?) -> [JSON] {
    let (open, history) = (item.item, passwordHistory())
    let (type, number, key, part) = body()
    let notes = item.take("notes")
    if !BitwardenLimit.short.fits(item.title) {
      moved.append(.init(BitwardenField.title, item.title))
    }
    if let folder, folder.isShortened { moved.append(.init(BitwardenField.folder, folder.path)) }
    let fields = customFields(as: type) + moved + extra
    let parts = BitwardenParts.split(
      id: open.id, title: item.title, notes: notes, fields: fields,
      own: [
        "type": .int(number), "favorite": .bool(open.isFavorite), key: part,
        "passwordHistory": .array(history),
      ],
      shared: [
        "folderId": JSON(folder?.id), "reprompt": 0, "creationDate": "\(open.created)",
        "revisionDate": "\(open.modified)",
      ])
    if parts.count > 1 || !moved.isEmpty
      || !fields.allSatisfy({ BitwardenLimit.medium.fits($0.value) })
    {
      exporter.move(
        "Values that are too long for Bitwarden are in custom fields, or go on in further notes",
        of: item)
    }
    return parts
  }

  private func customFields(as type: ItemType) -> [BitwardenField] {
    var fields = (item.customFields(as: type) + item.kindsField).map { name, value in
      BitwardenField(name, value, isHidden: item.kind(of: name) == .secret)
    }
    if type != .login {
      fields += item.username.map { [BitwardenField("username", $0)] } ?? []
      fields += item.item.urls.map { BitwardenField("url", $0) }
    }
    return fields + item.item.tags.map { BitwardenField(BitwardenField.tag, $0) }
  }

  /// Takes a field for a place of its own, or moves it if it is too long for that.
  private mutating func take(_ name: String, _ limit: BitwardenLimit = .short) -> String? {
    let isHidden = item.item.spec(of: name).isMasked
    return place(item.take(name), limit, orIn: name, isHidden: isHidden)
  }

  /// Returns the value if it fits, and otherwise moves it to the custom field `name`.
  private mutating func place(
    _ value: String?, _ limit: BitwardenLimit, orIn name: String, isHidden: Bool = false
  ) -> String? {
    guard let value, !limit.fits(value) else { return value }
    moved.append(BitwardenField(name, value, isHidden: isHidden))
    return nil
  }

  private mutating func body() -> (ItemType, number: Int, key: String, JSON) {
    switch item.type {
    case .login, .otp: return (.login, 1, "login", login())
    case .card: return (.card, 3, "card", card())
    case .identity: return (.identity, 4, "identity", identity())
    default:
      guard item.type == .ssh, let key = sshKey() else {
        return (.note, 2, "secureNote", ["type": 0])
      }
      return (.ssh, 5, "sshKey", key)
    }
  }

  /// Newest first. From the first that Bitwarden would not take, they are custom fields.
  private mutating func passwordHistory() -> [JSON] {
    let changes = zip(item.history, (item.history + [item]).dropFirst())
    if changes.contains(where: { !$1.differsOnlyInPassword(from: $0) }) {
      exporter.omit("history, but for old passwords", of: item)
    }
    let all = changes.reversed().compactMap { old, new -> (password: String, until: String)? in
      guard let password = old["password"]?.nonEmpty, password != new["password"] else {
        return nil
      }
      return (password, "\(new.item.modified)")
    }
    let own = all.prefix(Self.oldPasswordLimit).prefix { BitwardenLimit.medium.fits($0.password) }
    extra += all.dropFirst(own.count).map {
      BitwardenField(BitwardenField.oldPassword + $0.until, $0.password, isHidden: true)
    }
    return own.map { ["password": .string($0.password), "lastUsedDate": .string($0.until)] }
  }

  private mutating func login() -> JSON {
    let code = item.takeTimedCode().flatMap { code -> String? in
      let own = code.kind == .steam ? "steam://\(code.secret.text)" : code.uri
      if BitwardenLimit.short.fits(own) { return own }
      return place(code.uri, .short, orIn: "TOTP", isHidden: true)
    }
    return [
      "username": JSON(place(item.username, .short, orIn: "username")),
      "password": JSON(take("password", .medium)), "totp": JSON(code), "uris": .array(uris()),
      "fido2Credentials": .array(passkey().map { [$0] } ?? []),
    ]
  }

  private mutating func uris() -> [JSON] {
    var (uris, weight) = ([JSON](), 0)
    exporter.tellIfBarred(item)
    for (url, match) in item.takeBitwardenURLs() {
      let uri: JSON = ["match": match, "uri": .string(url)]
      let more = BitwardenLimit.weight(of: uri)
      if BitwardenLimit.long.fits(url) && weight + more <= Self.urlWeightLimit {
        uris.append(uri)
        weight += more
      } else {
        moved.append(BitwardenField(BitwardenField.url + (match.int.map { " \($0)" } ?? ""), url))
      }
    }
    return uris
  }

  private mutating func passkey() -> JSON? {
    guard let passkey = item.takePasskey() else { return nil }
    let whole = BitwardenField(ImportedRecord.passkeyField, passkey.uri, isHidden: true)
    let bytes = passkey.credentialID
    let id = bytes.count == 16 ? uuid(bytes) : "b64.\(bytes.base64URL)"
    let (key, handle) = (passkey.privateKey.withCopy(\.base64URL), passkey.userHandle.base64URL)
    guard case .ecdsa(.p256, _) = try? passkey.signingKey().publicKey,
      [id, key, handle, passkey.relyingParty].allSatisfy(BitwardenLimit.short.fits)
    else {
      exporter.move(
        "Passkeys that Bitwarden cannot sign in with are in the field '\(whole.name)'", of: item)
      extra.append(whole)
      return nil
    }
    exporter.tellIfHidden(passkeyOf: item)
    let names = [passkey.relyingPartyName, passkey.userName, passkey.displayName]
    // Bitwarden signs with both backup flags on.
    if passkey.backup != .backedUp {
      exporter.omit("the backup setting of passkeys, so their sites may refuse them", of: item)
    }
    if passkey.backup != .backedUp || !passkey.extensions.isEmpty
      || !names.allSatisfy(BitwardenLimit.short.fits)
    {
      extra.append(whole)
    }
    func label(_ name: String) -> JSON { .string(BitwardenLimit.short.shortened(name)) }
    return [
      "credentialId": .string(id), "keyType": "public-key", "keyAlgorithm": "ECDSA",
      "keyCurve": "P-256", "keyValue": .string(key), "rpId": .string(passkey.relyingParty),
      "rpName": label(passkey.relyingPartyName), "userHandle": .string(handle),
      "userName": label(passkey.userName), "userDisplayName": label(passkey.displayName),
      "counter": "\(passkey.counter)", "discoverable": "\(passkey.isDiscoverable)",
      "creationDate": "\(item.item.created)",
    ]
  }

  private mutating func card() -> JSON {
    let expiry = item.takeExpiry()
    return [
      "cardholderName": JSON(take("holder")), "brand": JSON(take("brand")),
      "number": JSON(take("number")), "code": JSON(take("code")),
      "expMonth": JSON(expiry.map { "\($0.month)" }), "expYear": JSON(expiry.map { "\($0.year)" }),
    ]
  }

  private mutating func identity() -> JSON {
    let name = take("name")?.split(separator: " ") ?? []
    let (first, last) = name.count > 1 ? (name.dropLast(), name.last) : (name[...], nil)
    // An import takes these for secrets.
    let numbers = ["ssn", "passportNumber", "licenseNumber"].filter { item.kind(of: $0) == .secret }
    let same = ["email", "phone", "company"] + numbers
    return .object(
      [
        ("firstName", .string(first.joined(separator: " "))),
        ("lastName", JSON(last.map(String.init))),
        ("address1", JSON(take("address"))),
      ] + same.map { ($0, JSON(take($0))) })
  }

  /// Bitwarden takes a key only with its public half and its fingerprint, and if both halves fit.
  private mutating func sshKey() -> JSON? {
    let derived = item["private-key"].flatMap { try? SSHKey(parsing: Array($0.utf8)).authorizedKey }
    guard item["private-key"] != nil, let line = item["public-key"] ?? derived,
      let blob = words(line).dropFirst().first.flatMap([UInt8].init(base64:))
    else { return nil }
    guard [item["private-key"] ?? "", line].allSatisfy(BitwardenLimit.medium.fits) else {
      return nil
    }
    _ = item.take("public-key")
    return [
      "privateKey": JSON(item.take("private-key")), "publicKey": .string(line),
      "keyFingerprint": .string(SSHPublicKey.fingerprint(of: blob)),
    ]
  }
}

extension ExportedItem {
  fileprivate func differsOnlyInPassword(from other: ExportedItem) -> Bool {
    func rest(_ version: ExportedItem) -> [String] {
      [version.title, version.username ?? ""] + version.item.urls
        + version.fields.filter { $0.name != "password" }.flatMap { [$0.name, $0.value] }
    }
    return rest(self) == rest(other)
  }
}

/// An id in Bitwarden's form, which is the same in each export.
func bitwardenID(of name: String) -> String { uuid(sha256(Array(name.utf8))) }

private func uuid(_ bytes: [UInt8]) -> String {
  [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { bytes[$0].hex }.joined(separator: "-")
}
