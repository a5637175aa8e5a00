import CofferCodecs
import CofferCredentials
import CofferModel
import CofferSystem

/// The names that KeePass and its kin give to what is not one of the five standard fields.
enum KeePassName {
  static let moreURLs = "KP2A_URL"
  static let favoriteTag = "Favorite"
  static let relyingParty = "KPEX_PASSKEY_RELYING_PARTY"
  static let credentialID = "KPEX_PASSKEY_CREDENTIAL_ID"
  static let userHandle = "KPEX_PASSKEY_USER_HANDLE"
  static let userName = "KPEX_PASSKEY_USERNAME"
  static let privateKey = "KPEX_PASSKEY_PRIVATE_KEY_PEM"
}

extension ImportedRecord {
  /// One state of an entry, without its history.
  init(keePass entry: XMLElement, binaries: KeePassBinaries, references: KeePassReferences) throws {
    self.init()
    var strings = Strings()
    for string in entry.children where string.name == "String" {
      let (key, value) = (string["Key"].text, string["Value"].text)
      let resolved = references.resolve(value)
      if resolved == nil {
        warnings.append(
          "The field '\(key.utf8.printable)' refers to an entry that is not there. It is kept as it is written."
        )
      }
      if !value.isEmpty { strings.rest.append((key, resolved ?? value)) }
    }
    type = ItemType(exported: strings.take(Self.typeField)) ?? .login
    (title, username) = (strings.take("Title") ?? "", strings.take("UserName") ?? "")
    urls = [strings.take("URL") ?? ""]
    set("password", strings.take("Password"))
    set("notes", strings.take("Notes"))
    if !strings.rest.isEmpty {
      takeCodes(from: &strings)
      takePasskey(from: &strings)
    }
    for (key, value) in strings.rest {
      if key.hasPrefix(KeePassName.moreURLs) { urls.append(value) } else { put(key, value) }
    }
    try attach(entry.all("Binary"), from: binaries)
    describe(by: entry)
  }

  private mutating func attach(_ files: [XMLElement], from binaries: KeePassBinaries) throws {
    for file in files {
      let (name, bytes) = (file["Key"].text, try binaries.payload(of: file["Value"]))
      if type == .file && content == nil { content = bytes } else { attach(name, ifThere: bytes) }
    }
    if type == .file && content == nil { type = .note }
  }

  private mutating func describe(by entry: XMLElement) {
    let times = entry["Times"]
    created = Instant(keePass: times["CreationTime"].text)
    modified = Instant(keePass: times["LastModificationTime"].text)
    if times["Expires"].text.lowercased() == "true" {
      add("expires", Instant(keePass: times["ExpiryTime"].text)?.rfc3339)
    }
    tags = entry["Tags"].text.split { $0 == ";" || $0 == "," }.map { String($0).trimmed }
    isFavorite = tags.contains(KeePassName.favoriteTag)
    tags.removeAll { $0 == KeePassName.favoriteTag }
    for item in entry["CustomData"].children where item["Key"].text != "_LAST_MODIFIED" {
      add(item["Key"].text, item["Value"].text)
    }
    add("override URL", entry["OverrideURL"].text)
    add("auto-type", entry["AutoType"]["DefaultSequence"].text)
    for rule in entry["AutoType"].all("Association") {
      add("auto-type in \(rule["Window"].text)", rule["KeystrokeSequence"].text)
    }
  }

  private mutating func takeCodes(from strings: inout Strings) {
    let label = AccountLabel(issuer: title, account: username)
    take("otp", from: &strings) { text, _ in
      // KeeOtp writes only a query.
      guard text.hasPrefix("key="), let query = CodeURI("otp://?" + text) else {
        return try OneTimeCode(parsing: text)
      }
      return try OneTimeCode(
        kind: query.parameter("type"),
        secret: Self.base32(query.parameter("key") ?? "", in: query.parameter("encoding")),
        algorithm: query.parameter("otphashmode"), digits: query.parameter("size"),
        period: query.parameter("step"), counter: query.parameter("counter"), label: label)
    }
    take("TOTP Seed", from: &strings) { seed, strings in
      let settings = (strings.take("TOTP Settings") ?? "").split(separator: ";").map(String.init)
      let digits = settings.dropFirst().first
      return try OneTimeCode(
        kind: digits == "S" ? "steam" : nil, secret: seed, digits: digits, period: settings.first,
        label: label)
    }
    for (prefix, kind) in [("TimeOtp-", "totp"), ("HmacOtp-", "hotp")] {
      for (suffix, encoding) in [
        ("-Base32", ""), ("-Hex", "hex"), ("-Base64", "base64"), ("", "utf8"),
      ] {
        take(prefix + "Secret" + suffix, from: &strings) { secret, strings in
          try OneTimeCode(
            kind: kind, secret: Self.base32(secret, in: encoding),
            algorithm: strings.take(prefix + "Algorithm"), digits: strings.take(prefix + "Length"),
            period: strings.take(prefix + "Period"), counter: strings.take(prefix + "Counter"),
            label: label)
        }
      }
    }
  }

  /// Makes a code of the field `key`. If that fails, the fields with its settings stay.
  private mutating func take(
    _ key: String, from strings: inout Strings,
    _ make: (String, inout Strings) throws -> OneTimeCode
  ) {
    guard let text = strings.take(key) else { return }
    setCode(written: text) {
      var rest = strings
      let code = try make(text, &rest)
      strings = rest
      return code
    }
  }

  private static func base32(_ secret: String, in encoding: String?) -> String {
    switch encoding?.lowercased() {
    case "hex": Base32(encoding: [UInt8](hex: secret.utf8.filter { $0 > 32 }) ?? []).text
    case "base64": Base32(encoding: [UInt8](base64: secret) ?? []).text
    case "utf8": Base32(encoding: secret.utf8).text
    default: secret
    }
  }

  private mutating func takePasskey(from strings: inout Strings) {
    guard let key = strings.take(KeePassName.privateKey) else { return }
    setPasskey(written: key) {
      var rest = strings
      var passkey = try Passkey(
        relyingParty: rest.take(KeePassName.relyingParty),
        credentialID: rest.take(KeePassName.credentialID)
          ?? rest.take("KPEX_PASSKEY_GENERATED_USER_ID"),
        userHandle: rest.take(KeePassName.userHandle), key: key)
      passkey.userName = rest.take(KeePassName.userName) ?? rest.take("KPXC_PASSKEY_USERNAME") ?? ""
      _ = try passkey.signingKey()
      strings = rest
      return passkey
    }
  }
}

/// The fields of an entry that have not been given a place yet.
private struct Strings {
  var rest: [(key: String, value: String)] = []

  mutating func take(_ key: String) -> String? {
    rest.firstIndex { $0.key == key }.map { rest.remove(at: $0).value }
  }
}

extension Instant {
  /// From the year 1 to 1970.
  private static let keePassEpoch = 62_135_596_800

  /// Version 3 has ISO 8601, and version 4 the seconds since the year 1, in base64.
  fileprivate init?(keePass text: String) {
    guard text.utf8.count == 12, let seconds = [UInt8](base64: text)?.littleEndian else {
      self.init(exported: text)
      return
    }
    guard (1..<1 << 37).contains(seconds - Self.keePassEpoch) else { return nil }
    self.init(seconds: Int64(seconds - Self.keePassEpoch))
  }

  var keePassText: String {
    Int(adding(seconds: Int64(Self.keePassEpoch)).seconds).littleEndian(8).base64
  }
}
