import CofferSystem

/// What a page asks of `navigator.credentials`. Nothing in it has been checked.
package struct PasskeyRequest: Codable, Sendable {
  /// Whether the site wants the password, the PIN or a finger.
  package enum Verification: String, Codable, Sendable { case discouraged, preferred, required }

  package let origin: String
  /// Nil for the origin's own host.
  package let relyingParty: String?
  /// What the browser found at the relying party's `/.well-known/webauthn`.
  package let relatedOrigins: [String]
  package let challenge: [UInt8]
  /// The ids that a sign-in allows, or that a registration excludes.
  package let credentials: [[UInt8]]
  package let verification: Verification

  package init(
    origin: String, relyingParty: String?, relatedOrigins: [String] = [], challenge: [UInt8],
    credentials: [[UInt8]], verification: Verification
  ) {
    (self.origin, self.relyingParty, self.challenge) = (origin, relyingParty, challenge)
    (self.credentials, self.verification) = (credentials, verification)
    self.relatedOrigins = relatedOrigins
  }
}

/// Whom a site wants a passkey made for.
package struct PasskeyAccount: Codable, Sendable {
  /// The most bytes that are kept of each name.
  package static let nameLimit = 256

  package let handle: [UInt8]
  package let name: String
  let displayName: String
  let siteName: String
  /// Those that the site takes, by their numbers in COSE.
  let algorithms: [Int]

  package init(
    handle: [UInt8], name: String, displayName: String, siteName: String, algorithms: [Int]
  ) {
    func cut(_ text: String) -> String {
      let bytes = Array(text.utf8.prefix(Self.nameLimit))
      return String(decoding: bytes.withoutUnfinishedCharacter, as: UTF8.self)
    }
    (self.name, self.displayName, self.siteName) = (cut(name), cut(displayName), cut(siteName))
    (self.handle, self.algorithms) = (handle, algorithms)
  }
}

/// What a site gets of a new passkey.
package struct Attestation: Codable, Sendable {
  package let credentialID, clientData, authenticatorData, object: [UInt8]
  /// SubjectPublicKeyInfo, in DER.
  package let publicKey: [UInt8]
  package let algorithm: Int
}

/// What a site gets at a sign-in.
package struct Assertion: Codable, Sendable {
  package let credentialID, clientData, authenticatorData, signature, userHandle: [UInt8]
}
