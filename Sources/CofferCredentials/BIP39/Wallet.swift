import CofferCrypto
import CofferModel
import CofferSystem

/// The rules for a wallet's phrase.
package enum Wallet {
  /// Far more than 24 words with any numbering, and little enough to be refused at once.
  private static let phraseLimit = 16 << 10

  /// A BIP39 phrase as it is stored: in lower case, with one space between words.
  package static func canonical(_ phrase: [UInt8]) throws -> [UInt8] {
    guard phrase.count <= phraseLimit else {
      throw CofferError(
        .invalid, .notAPhrase(flaw: "That is too long for a phrase."), remedy: .storeUnchecked)
    }
    do {
      let entropy = try Mnemonic.entropy(of: SecretBytes(copying: phrase))
      return Array(Mnemonic.words(for: entropy).joined(separator: " ").utf8)
    } catch let error as MnemonicError {
      throw CofferError(.invalid, .notAPhrase(flaw: "\(error)"), remedy: .storeUnchecked)
    }
  }
}
