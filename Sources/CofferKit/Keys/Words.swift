import CofferCredentials
import CofferCrypto

/// What a person copies from paper where either will do.
package enum Words: Sendable {
  case secretKey(SecretKey)
  case phrase(RecoveryPhrase)

  /// Tells them apart by their number.
  package init(_ typed: SecretBytes) throws {
    let entropy: SecretBytes
    do { entropy = try Mnemonic.entropy(of: typed, counts: [12, 24]) } catch {
      throw CofferError(.invalid, "That is neither a Secret Key nor a recovery phrase. \(error)")
    }
    self =
      try entropy.count == StoreSecret.size
      ? .secretKey(SecretKey(words: typed)) : .phrase(RecoveryPhrase(words: typed))
  }

  package var secretKey: SecretKey? { if case .secretKey(let key) = self { key } else { nil } }
  package var phrase: RecoveryPhrase? { if case .phrase(let phrase) = self { phrase } else { nil } }
}
