import CofferCrypto
import CofferSystem

/// The public half of an SSH key.
package struct SSHPublicKey: Equatable, Sendable {
  static let rsaBits = 1024...16384

  let key: SigningKey.Public

  init(_ key: SigningKey.Public) throws {
    if case .rsa(let modulus, let exponent) = key {
      let bits = 8 * modulus.count - (modulus.first?.leadingZeroBitCount ?? 0)
      guard Self.rsaBits.contains(bits) else { throw SSHKeyError.unsupportedSize(bits: bits) }
      guard exponent.count <= modulus.count else { throw SSHKeyError.damaged }
    }
    self.key = key
  }

  init(blob: ArraySlice<UInt8>) throws {
    var reader = ByteReader(blob)
    let type = try reader.sshName()
    if type == "ssh-ed25519" {
      try self.init(.ed25519(Array(reader.sshString())))
    } else if type == "ssh-rsa" {
      let exponent = Array(try reader.sshNumber())
      try self.init(.rsa(modulus: Array(reader.sshNumber()), exponent: exponent))
    } else if let curve = SigningKey.Curve.allCases.first(where: { $0.sshType == type }) {
      _ = try reader.sshName()
      try self.init(.ecdsa(curve, point: Array(reader.sshString())))
    } else {
      throw SSHKeyError.unsupportedType
    }
    guard self.blob[...] == blob else { throw Malformed() }
  }

  /// Reads it from a private key's file, with no passphrase. OpenSSH's format keeps it in the
  /// clear; an encrypted PEM file does not, and throws ``SSHKeyError/needsPassphrase``.
  package init(ofPrivateKey file: [UInt8]) throws {
    self = try SSHKeyError.translating {
      try OpenSSHFile(SSHKeyText(file))?.publicKey ?? SSHKey(parsing: file).publicKey
    }
  }

  /// Such as `ssh-ed25519`.
  package var type: String {
    switch key {
    case .ed25519: "ssh-ed25519"
    case .ecdsa(let curve, _): curve.sshType
    case .rsa: "ssh-rsa"
    }
  }

  /// The key as the protocol carries it (RFC 4253, 5656 and 8709).
  package var blob: [UInt8] {
    ByteWriter.encode { writer in
      writer.sshString(type.utf8)
      switch key {
      case .ed25519(let point):
        writer.sshString(point)
      case .ecdsa(let curve, let point):
        writer.sshString(curve.sshName.utf8)
        writer.sshString(point)
      case .rsa(let modulus, let exponent):
        writer.sshNumber(exponent)
        writer.sshNumber(modulus)
      }
    }
  }

  /// As `ssh-keygen -l` prints it: `SHA256:…`.
  package static func fingerprint(of blob: [UInt8]) -> String {
    "SHA256:" + sha256(blob).base64.prefix { $0 != "=" }
  }

  /// A line for `authorized_keys`, without a line end. The comment is escaped to stay on it.
  package func authorizedKey(comment: String = "") -> String {
    "\(type) \(blob.base64)" + (comment.isEmpty ? "" : " " + Array(comment.utf8).printable)
  }
}

extension SigningKey.Curve {
  var sshName: String {
    switch self {
    case .p256: "nistp256"
    case .p384: "nistp384"
    case .p521: "nistp521"
    }
  }

  var sshType: String { "ecdsa-sha2-" + sshName }

  /// RFC 5656, section 6.2.1.
  var sshHash: SigningKey.Hash {
    switch self {
    case .p256: .sha256
    case .p384: .sha384
    case .p521: .sha512
    }
  }
}
