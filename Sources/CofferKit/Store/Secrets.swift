import CofferCredentials
import CofferCrypto
import CofferSystem

/// A vault's password, in guarded memory that is wiped when it goes.
///
/// Accents may be encoded either way: it is normalised (NFKD) before use.
public struct Password: Sendable {
  /// The most bytes in a password.
  package static let limit = 4096

  package let bytes: SecretBytes

  public init(_ text: String) { self.init(SecretBytes(copying: text.utf8)) }

  package init(_ bytes: SecretBytes) { self.bytes = bytes }

  /// Throws unless a vault may be given this password.
  package func validate() throws {
    guard (1...Self.limit).contains(bytes.count) else {
      throw CofferError(
        .invalid,
        bytes.count == 0
          ? "The password is empty. Choose one of several words."
          : "A password may have at most \(Self.limit) bytes. Choose a shorter one.")
    }
  }
}

/// The 128 random bits that are needed, with a password, to open any vault in a store.
///
/// The device that made the store remembers them. People keep them as twelve words on paper.
public struct SecretKey: Sendable {
  package let secret: StoreSecret

  init(_ secret: StoreSecret) { self.secret = secret }

  /// New words.
  package init() { secret = StoreSecret() }

  /// Reads the twelve words, in any case and with any numbering. A mistyped word is named by its
  /// position in the error.
  public init(words: String) throws { try self.init(words: SecretBytes(copying: words.utf8)) }

  package init(words: SecretBytes) throws {
    do {
      guard let secret = StoreSecret(try Mnemonic.entropy(of: words, counts: [12])) else {
        throw Malformed()
      }
      self.secret = secret
    } catch {
      throw CofferError(.invalid, "That is not a Secret Key. \(error)")
    }
  }

  public var words: [String] { Mnemonic.words(for: secret.bytes) }
}

/// How a store turns passwords into keys.
public struct KeyDerivation: Hashable, Sendable {
  /// Argon2id with 64 MiB and three passes.
  public static let argon2id = KeyDerivation(cost: .standardArgon2id)
  /// scrypt with N = 2¹⁷, r = 8 and p = 1.
  public static let scrypt = KeyDerivation(cost: .standardScrypt)
  /// PBKDF2-HMAC-SHA256 with 600,000 rounds. It is the cheapest of the three to attack.
  public static let pbkdf2 = KeyDerivation(cost: .standardPBKDF2)

  package let cost: PasswordCost

  package init(cost: PasswordCost) { self.cost = cost }
}

extension SecretKey: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    guard let secret = StoreSecret(SecretBytes(copying: try reader.blob())) else {
      throw Malformed()
    }
    self.secret = secret
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) { secret.bytes.withCopy { writer.blob($0) } }
}

extension Password: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(SecretBytes(copying: try reader.blob()))
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) { bytes.withCopy { writer.blob($0) } }
}
