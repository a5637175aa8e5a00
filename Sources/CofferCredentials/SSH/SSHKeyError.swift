import CofferCrypto
import CofferModel
import CofferSystem

/// Why an SSH key cannot be used.
package enum SSHKeyError: Error, Equatable, CustomStringConvertible {
  case notAPrivateKey
  case tooLarge
  case damaged
  case unsupportedType
  case unsupportedSize(bits: Int)
  case needsPassphrase
  case wrongPassphrase
  case unsupportedProtection
  case libraryMissing

  package var description: String {
    switch self {
    case .notAPrivateKey:
      "This is not a private key in OpenSSH or PEM format. "
        + "Use a file such as ~/.ssh/id_ed25519, not the one that ends in .pub."
    case .tooLarge:
      "An SSH key can have at most \(SSHKey.sizeLimit >> 10) KiB. Check that this is the right file."
    case .damaged:
      "The SSH key is damaged or incomplete. Store it again from its original file."
    case .unsupportedType:
      "This kind of SSH key is not supported. Use Ed25519, ECDSA (P-256, P-384 or P-521) or RSA."
    case .unsupportedSize(let bits):
      "The RSA key has \(bits) bits, and SSH takes \(SSHPublicKey.rsaBits.lowerBound) to "
        + "\(SSHPublicKey.rsaBits.upperBound). Make a new key."
    case .needsPassphrase:
      "The SSH key is protected by a passphrase. Put that in the item's field 'passphrase'."
    case .wrongPassphrase:
      "The passphrase does not open the SSH key. Check it, then try again."
    case .unsupportedProtection:
      "The SSH key is protected by a cipher that is out of use, or with more than "
        + "\(OpenSSHFile.roundLimit) rounds."
    case .libraryMissing:
      "Opening a protected OpenSSH key needs Botan. Install it (libbotan-2-19 on Debian)."
    }
  }

  /// Runs `body`, and puts the lower modules' errors in these terms.
  static func translating<Result>(_ body: () throws -> Result) throws -> Result {
    do {
      return try body()
    } catch is Malformed {
      throw damaged
    } catch is Unauthentic {
      throw wrongPassphrase
    } catch is OpenSSHCipher.LibraryMissing {
      throw libraryMissing
    } catch let fault as SigningKey.Fault {
      switch fault {
      case .damaged: throw damaged
      case .unsupported: throw unsupportedType
      case .unsupportedCipher: throw unsupportedProtection
      case .needsPassphrase: throw needsPassphrase
      case .wrongPassphrase: throw wrongPassphrase
      }
    }
  }
}

extension SSHKeyError: Classified {
  package var classified: CofferError {
    let isForPassphrase = [.unsupportedProtection, .libraryMissing].contains(self)
    return CofferError(.invalid, description, remedy: isForPassphrase ? .dropKeyPassphrase : nil)
  }
}
