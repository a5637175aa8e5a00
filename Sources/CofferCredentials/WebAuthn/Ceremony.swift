import CofferCrypto
import CofferSystem

/// A request from a page that may speak for its relying party. Passkeys are made and used through
/// this alone, so neither can happen without the check.
package struct Ceremony: Sendable {
  package let page: WebAddress
  package let relyingParty: String
  /// Whether the page is of another site, which the relying party has named as its own.
  package let isRelated: Bool
  private let request: PasskeyRequest

  /// Checks the request as sections 5.1.3 and 5.1.4 of Web Authentication ask of a browser.
  package init(_ request: PasskeyRequest, domains: Domains) throws {
    guard let page = WebAddress(page: request.origin),
      page.scheme == "https" || WebAddress.isLocalhost(page.host)
    else { throw WebAuthnRefusal.insecureOrigin }
    guard !Domains.isAddress(page.host) else { throw WebAuthnRefusal.notADomain }
    let named = request.relyingParty.map { Array($0.lowercased().utf8) } ?? page.host
    guard !named.contains(0), let party = domains.ascii(named) else {
      throw WebAuthnRefusal.wrongRelyingParty
    }
    isRelated = !domains.isWithin(page.host, party)
    guard !isRelated || request.relates(page, domains: domains) else {
      throw WebAuthnRefusal.wrongRelyingParty
    }
    guard !request.challenge.isEmpty else { throw WebAuthnRefusal.badChallenge }
    (self.page, self.request) = (page, request)
    relyingParty = String(decoding: party, as: UTF8.self)
  }

  package var verification: PasskeyRequest.Verification { request.verification }

  /// Whether the site takes this passkey for a sign-in.
  package func allows(_ passkey: Passkey) -> Bool {
    passkey.relyingParty == relyingParty
      && (request.credentials.isEmpty
        ? passkey.isDiscoverable : request.credentials.contains(passkey.credentialID))
  }

  /// Throws unless a passkey may be made for `account`, beside those that there are.
  package func check(_ account: PasskeyAccount, beside passkeys: [Passkey]) throws {
    guard (1...64).contains(account.handle.count) else { throw WebAuthnRefusal.badUserHandle }
    _ = try algorithm(for: account)
    guard request.credentials.isEmpty || !passkeys.contains(where: allows) else {
      throw WebAuthnRefusal.excluded
    }
  }

  package func register(_ account: PasskeyAccount, flags: AuthenticatorData.Flags) throws -> (
    passkey: Passkey, attestation: Attestation
  ) {
    let algorithm = try algorithm(for: account)
    let key = try FreshKey(algorithm.keyKind)
    var passkey = try Passkey(
      relyingParty: relyingParty, credentialID: Random.bytes(32), userHandle: account.handle,
      privateKey: key.privateKey)
    (passkey.userName, passkey.displayName) = (account.name, account.displayName)
    passkey.relyingPartyName = account.siteName
    let data = try AuthenticatorData(
      relyingParty: relyingParty, flags: flags, credentialID: passkey.credentialID,
      key: passkey.signingKey().publicKey)
    let attestation = Attestation(
      credentialID: passkey.credentialID, clientData: clientData("webauthn.create"),
      authenticatorData: data.bytes, object: data.unattested, publicKey: key.publicKey,
      algorithm: algorithm.rawValue)
    return (passkey, attestation)
  }

  package func sign(with passkey: Passkey, flags: AuthenticatorData.Flags) throws -> Assertion {
    guard allows(passkey) else { throw WebAuthnRefusal.noPasskey }
    let key = try passkey.signingKey()
    _ = try PasskeyAlgorithm(of: key.publicKey)
    let data = AuthenticatorData(relyingParty: relyingParty, flags: flags, counter: passkey.counter)
    let client = clientData("webauthn.get")
    return Assertion(
      credentialID: passkey.credentialID, clientData: client, authenticatorData: data.bytes,
      signature: try key.encodedSignature(of: data.bytes + sha256(client), hash: .sha256),
      userHandle: passkey.userHandle)
  }

  private func algorithm(for account: PasskeyAccount) throws -> PasskeyAlgorithm {
    let taken = PasskeyAlgorithm.allCases.first {
      account.algorithms.isEmpty || account.algorithms.contains($0.rawValue)
    }
    guard let taken else { throw WebAuthnRefusal.noAlgorithm }
    return taken
  }

  /// In the exact form of section 5.8.1.1, which some sites compare without parsing it.
  private func clientData(_ type: String) -> [UInt8] {
    let start = #"{"type":"\#(type)","challenge":"\#(request.challenge.base64URL)","origin":"#
    return Array(start.utf8) + JSON.string(page.origin).bytes
      + Array(#","crossOrigin":false}"#.utf8)
  }
}

/// Why a page gets no passkey and no signature.
package enum WebAuthnRefusal: UInt8, Error, CustomStringConvertible {
  case insecureOrigin, notADomain, wrongRelyingParty, badChallenge, badUserHandle, noAlgorithm
  case excluded, noPasskey

  package var description: String {
    switch self {
    case .insecureOrigin: "Passkeys need a page on https, or on localhost."
    case .notADomain: "Passkeys need a domain name, not an IP address."
    case .wrongRelyingParty: "The page asked for the passkeys of another site."
    case .badChallenge: "The site sent no challenge."
    case .badUserHandle: "The site's user id must have 1 to 64 bytes."
    case .noAlgorithm: "Coffer's passkeys are ES256, EdDSA or RS256. Use another way to sign in."
    case .excluded: "The vault has a passkey for that account already."
    case .noPasskey: "The vault has no passkey that the site takes. Try again in the browser."
    }
  }
}
