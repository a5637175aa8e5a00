import CofferCrypto
import CofferModel
import CofferSystem

/// A WebAuthn credential. A login keeps one in its sealed field ``field``, as ``uri``.
package struct Passkey: Equatable, Sendable {
  package static let field = "passkey"

  /// The relying party's id: a domain, in lower case.
  package let relyingParty: String
  package let credentialID: [UInt8]
  package let userHandle: [UInt8]
  /// PKCS #8, in DER.
  package let privateKey: SecretBytes
  package var relyingPartyName = ""
  package var userName = ""
  package var displayName = ""
  /// The last signature count that the relying party saw. Zero for one that does not count.
  package var counter: UInt32 = 0
  package var isDiscoverable = true
  package var backup = Backup.backedUp
  /// What another program kept for WebAuthn's extensions, as the Credential Exchange Format's
  /// `fido2Extensions` has it in JSON.
  package var extensions = ""

  /// It does not look into the key: ``signingKey()`` does.
  package init(
    relyingParty: String, credentialID: [UInt8], userHandle: [UInt8], privateKey: SecretBytes
  ) throws {
    guard !relyingParty.trimmed.isEmpty else { throw PasskeyError.missing("relying party") }
    guard !credentialID.isEmpty else { throw PasskeyError.missing("credential id") }
    guard privateKey.count > 0 else { throw PasskeyError.missing("private key") }
    self.relyingParty = relyingParty.trimmed.lowercased()
    (self.credentialID, self.userHandle, self.privateKey) = (credentialID, userHandle, privateKey)
  }

  /// From values in base64 of either alphabet. The key may be in PEM.
  package init(relyingParty: String?, credentialID: String?, userHandle: String?, key: String?)
    throws
  {
    func bytes(_ text: String?, _ name: String) throws -> [UInt8] {
      guard let bytes = [UInt8](base64: text ?? "") else { throw PasskeyError.damaged(name) }
      return bytes
    }
    try self.init(
      relyingParty: relyingParty ?? "", credentialID: bytes(credentialID, "credential id"),
      userHandle: bytes(userHandle, "user handle"),
      privateKey: SecretBytes(copying: bytes(key.map(PEM.body), "private key")))
  }

  package var pem: String {
    PrivateKeyInfo(privateKey).firstVersion.withCopy(PEM.text(ofPrivateKey:))
  }

  package func signingKey() throws -> SigningKey {
    do { return try PrivateKeyInfo(privateKey).signingKey() } catch {
      throw PasskeyError.damaged("private key")
    }
  }
}

// MARK: As a vault keeps it

extension Passkey {
  package init(parsing text: String) throws {
    guard let uri = CodeURI(text), uri.scheme == "passkey" else { throw PasskeyError.notAPasskey }
    try self.init(
      relyingParty: uri.host, credentialID: uri.parameter("id"),
      userHandle: uri.parameter("handle"), key: uri.parameter("key"))
    guard let counter = UInt32(try uri.parameter("counter") ?? "0") else {
      throw PasskeyError.damaged("counter")
    }
    guard let backup = try uri.parameter("backup").map(Backup.init(rawValue:)) ?? .backedUp else {
      throw PasskeyError.damaged("backup setting")
    }
    (self.counter, self.backup) = (counter, backup)
    relyingPartyName = try uri.parameter("site") ?? ""
    userName = try uri.parameter("user") ?? ""
    displayName = try uri.parameter("name") ?? ""
    isDiscoverable = try uri.parameter("discoverable") != "false"
    extensions = try uri.parameter("extensions") ?? ""
  }

  /// All of it, the private key too. Reading it gives this value again.
  package var uri: String {
    let parameters = [
      ("id", credentialID.base64URL), ("handle", userHandle.base64URL), ("user", userName),
      ("name", displayName), ("site", relyingPartyName),
      ("counter", counter == 0 ? "" : "\(counter)"),
      ("discoverable", isDiscoverable ? "" : "false"), ("extensions", extensions),
      ("backup", backup == .backedUp ? "" : backup.rawValue),
      ("key", privateKey.withCopy(\.base64URL)),
    ]
    return "passkey://\(relyingParty.escaped)?"
      + parameters.filter { !$1.isEmpty }.map { "\($0)=\($1.escaped)" }.joined(separator: "&")
  }
}

package enum PasskeyError: Error, Equatable, CustomStringConvertible {
  case notAPasskey
  /// With the name of the part.
  case missing(String)
  case damaged(String)

  package var description: String {
    let flaw =
      switch self {
      case .notAPasskey: "That is not a passkey."
      case .missing(let part): "The passkey has no \(part)."
      case .damaged(let part): "The passkey's \(part) is damaged."
      }
    return "\(flaw) Import it again, or make a new one at the site."
  }
}

extension PasskeyError: Classified {
  package var classified: CofferError { CofferError(.invalid, "\(self)") }
}
