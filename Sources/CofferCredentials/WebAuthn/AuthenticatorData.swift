import CofferCrypto

/// What an authenticator vouches for, as section 6.1 of Web Authentication has it.
package struct AuthenticatorData {
  package struct Flags: OptionSet, Sendable {
    package static let userPresent = Flags(rawValue: 0x01)
    package static let userVerified = Flags(rawValue: 0x04)
    package static let backupEligible = Flags(rawValue: 0x08)
    package static let backedUp = Flags(rawValue: 0x10)
    fileprivate static let hasCredential = Flags(rawValue: 0x40)

    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    /// A device-only item can be made an ordinary one, and eligibility must not change. So where a
    /// passkey is kept decides only whether it is called backed up.
    package init(isVerified: Bool, backup: Passkey.Backup, isDeviceOnly: Bool) {
      self = .userPresent
      if isVerified { insert(.userVerified) }
      if backup != .ineligible { insert(.backupEligible) }
      if backup == .backedUp && !isDeviceOnly { insert(.backedUp) }
    }
  }

  package let bytes: [UInt8]

  /// For a sign-in.
  package init(relyingParty: String, flags: Flags, counter: UInt32) {
    bytes = sha256(Array(relyingParty.utf8)) + [flags.rawValue] + counter.bigEndianBytes
  }

  /// For a registration.
  ///
  /// - Parameter model: The AAGUID. Zeros tell a site nothing of the authenticator.
  package init(
    relyingParty: String, flags: Flags, credentialID: [UInt8], key: SigningKey.Public,
    model: [UInt8] = Array(repeating: 0, count: 16)
  ) throws {
    let start = Self(relyingParty: relyingParty, flags: flags.union(.hasCredential), counter: 0)
    let credential = UInt16(credentialID.count).bigEndianBytes + credentialID
    bytes = try start.bytes + model + credential + key.cose.encoded
  }

  /// The attestation object of the format `none`.
  package var unattested: [UInt8] {
    CBOR.map([
      (.text("fmt"), .text("none")), (.text("attStmt"), .map([])),
      (.text("authData"), .bytes(bytes)),
    ]).encoded
  }
}

/// The signatures that passkeys make, by their numbers in COSE. The most portable comes first.
enum PasskeyAlgorithm: Int, CaseIterable {
  case es256 = -7
  case edDSA = -8
  case rs256 = -257

  init(of key: SigningKey.Public) throws {
    switch key {
    case .ecdsa(.p256, _): self = .es256
    case .ed25519: self = .edDSA
    case .rsa: self = .rs256
    case .ecdsa: throw WebAuthnRefusal.noAlgorithm
    }
  }

  var keyKind: FreshKey.Kind {
    switch self {
    case .es256: .p256
    case .edDSA: .ed25519
    case .rs256: .rsa
    }
  }
}

extension SigningKey.Public {
  /// As RFC 9053 and RFC 8230 have it: the type, the algorithm, and parameters from -1 down.
  fileprivate var cose: CBOR {
    get throws {
      let (type, parameters): (Int, [CBOR]) =
        switch self {
        case .ed25519(let point): (1, [.int(6), .bytes(point)])
        case .ecdsa(_, let point):
          (2, [.int(1), .bytes(Array(point.prefix(33).dropFirst())), .bytes(point.suffix(32))])
        case .rsa(let modulus, let exponent): (3, [.bytes(modulus), .bytes(exponent)])
        }
      let algorithm = try PasskeyAlgorithm(of: self).rawValue
      let head: [(CBOR, CBOR)] = [(.int(1), .int(type)), (.int(3), .int(algorithm))]
      return .map(head + parameters.enumerated().map { (CBOR.int(-1 - $0), $1) })
    }
  }
}
