internal import CLibSSH

/// OpenSSH protects keys with bcrypt_pbkdf, which neither libsodium nor OpenSSL has.
package enum LibSSH {
  /// The ciphers that it may be given. libssh 0.10 crashes on a key under AES-GCM.
  /// It also opens RSA keys but cannot hand them back.
  package static let ciphers = ["128", "192", "256"].flatMap { ["aes\($0)-ctr", "aes\($0)-cbc"] }

  /// A key file in OpenSSH's format, without its passphrase and its comment. The result is in that
  /// format or in PEM, as libssh sees fit. Nil if libssh is not installed.
  package static func unprotect(_ file: [UInt8], passphrase: SecretBytes) throws -> SecretBytes? {
    guard let library = coffer_libssh_load()?.pointee else { return nil }
    var key: UnsafeMutableRawPointer?
    let status = passphrase.withCString { passphrase in
      SecretBytes(copying: file).withCString { library.import_key($0, passphrase, nil, nil, &key) }
    }
    guard status == 0 else { throw SigningKey.Fault.wrongPassphrase }
    defer { library.free_key(key) }

    var text: UnsafeMutablePointer<CChar>?
    guard library.export_key(key, nil, nil, nil, &text) == 0, let text else {
      throw SigningKey.Fault.damaged
    }
    defer { library.free_text(text) }
    return SecretBytes(takingCString: text)
  }
}
