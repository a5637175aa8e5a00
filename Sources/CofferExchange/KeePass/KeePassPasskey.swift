import CofferCredentials
import CofferModel

/// The fields in which KeePassXC and its kin keep a passkey.
private enum Key {
  static let relyingParty = "KPEX_PASSKEY_RELYING_PARTY"
  static let credentialID = "KPEX_PASSKEY_CREDENTIAL_ID"
  static let userHandle = "KPEX_PASSKEY_USER_HANDLE"
  static let userName = "KPEX_PASSKEY_USERNAME"
  static let privateKey = "KPEX_PASSKEY_PRIVATE_KEY_PEM"
  static let strongboxID = "KPEX_PASSKEY_GENERATED_USER_ID"
  static let strongboxName = "KPXC_PASSKEY_USERNAME"
}

extension ImportedRecord {
  /// The apps that registered passkeys as backed up before they began to store the flags.
  private static let phoneApps = ["keepassium", "strongbox", "keepassdx"]

  /// - Parameter generator: The program that saved the database last.
  mutating func takePasskey(from strings: inout KeePassStrings, savedBy generator: String) {
    guard let key = strings.take(Key.privateKey) else { return }
    var isGuess = false
    setPasskey(written: key) {
      var rest = strings
      let isStrongbox = rest[Key.strongboxID] != nil
      var passkey = try Passkey(
        relyingParty: rest.take(Key.relyingParty),
        credentialID: rest.take(Key.credentialID) ?? rest.take(Key.strongboxID),
        userHandle: rest.take(Key.userHandle), key: key)
      passkey.userName = rest.take(Key.userName) ?? rest.take(Key.strongboxName) ?? ""
      _ = try passkey.signingKey()
      var backup = Passkey.Backup { rest.take($0) }
      if let whole = try? rest[Self.passkeyField].map(Passkey.init(parsing:)),
        whole.credentialID == passkey.credentialID
      {
        _ = rest.take(Self.passkeyField)
        (passkey, backup) = (whole, backup ?? whole.backup)
      } else if isStrongbox || generator == KeePassName.generator {
        backup = backup ?? .backedUp
      }
      // KeePassXC stores the flags since 2.7.12. Before that it registered with both off.
      passkey.backup = backup ?? .ineligible
      (strings, isGuess) = (rest, backup == nil)
      return passkey
    }
    guard isGuess, Self.phoneApps.contains(where: { generator.lowercased().contains($0) }) else {
      return
    }
    warnings.append(
      """
      The database does not say whether its passkey was registered as backed up. Coffer takes it \
      that it was not, as in KeePassXC. If the site refuses the passkey, mark it as backed up.
      """)
  }
}

extension Passkey {
  var keePassStrings: [KeePassString] {
    let details = [extensions, displayName, relyingPartyName]
    let hasMore = counter > 0 || !isDiscoverable || !details.allSatisfy(\.isEmpty)
    let flags = zip(Backup.keePassFields, backup.keePassValues).map {
      KeePassString($0, $1, isProtected: false)
    }
    return (hasMore ? [KeePassString(ImportedRecord.passkeyField, uri, isProtected: true)] : []) + [
      KeePassString(Key.relyingParty, relyingParty, isProtected: false),
      KeePassString(Key.userName, userName, isProtected: false),
      KeePassString(Key.credentialID, credentialID.base64URL, isProtected: true),
      KeePassString(Key.userHandle, userHandle.base64URL, isProtected: true),
      KeePassString(Key.privateKey, pem, isProtected: true),
    ] + flags
  }
}

extension KeePassStrings {
  var hasPasskey: Bool { self[Key.privateKey] != nil }
}
