import CofferCredentials
import CofferCrypto
import CofferSystem

/// The rules for a wallet's phrase.
package enum Wallet {
  /// Far more than 24 words with any numbering, and little enough to be refused at once.
  private static let phraseLimit = 16 << 10

  /// A BIP39 phrase as it is stored: in lower case, with one space between words.
  package static func canonical(_ phrase: [UInt8]) throws -> [UInt8] {
    let otherwise = "If it is not an English BIP39 phrase, store it as it is with --unchecked."
    guard phrase.count <= phraseLimit else {
      throw CofferError(.invalid, "That is too long for a phrase. \(otherwise)")
    }
    do {
      let entropy = try Mnemonic.entropy(of: SecretBytes(copying: phrase))
      return Array(Mnemonic.words(for: entropy).joined(separator: " ").utf8)
    } catch let error as MnemonicError {
      throw CofferError(.invalid, "\(error) \(otherwise)")
    }
  }
}

extension Change {
  /// The same change, but a wallet's phrase is kept exactly, whatever its scheme.
  package var unchecked: Change {
    guard case .set(let field, let value?) = action else { return self }
    return Change(.setUnchecked(field: field, value: value))
  }
}

extension Revision {
  /// Whether it shows a field that an open vault alone is not enough for.
  package var revealsGuardedField: Bool {
    fields.contains { $0.value != nil && item.type.kind(of: $0.name).isGuarded }
  }
}
