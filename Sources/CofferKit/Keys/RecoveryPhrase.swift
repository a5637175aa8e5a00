import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// Twenty-four words that open one vault on any device, with no password and no Secret Key.
package struct RecoveryPhrase: Sendable {
  private let entropy: SecretBytes

  package init() { entropy = .random(count: 32) }

  package init(words: SecretBytes) throws {
    do { entropy = try Mnemonic.entropy(of: words, counts: [24]) } catch {
      throw CofferError(.invalid, "That is not a recovery phrase. \(error)")
    }
  }

  package var words: [String] { Mnemonic.words(for: entropy) }

  var key: RecoveryKey { get throws { try RecoveryKey(entropy: entropy) } }
}

extension Store {
  /// Opens the vault of a recovery phrase, and has this device remember the Secret Key, which the
  /// slot holds. The caller goes on to set a new password.
  package func recover(with phrase: RecoveryPhrase) throws -> Vault {
    try translatingErrors {
      let key = try phrase.key
      for header in try upgradedHeaders().headers {
        let keys = SlotKeys(key, salt: header.salt, cipher: environment.cipher)
        let heap = heap(header.geometry)
        let found = try heap.holding(.catalog, exclusively: false, monitor) {
          try keys.open(in: heap, monitor)
        }
        guard let secret = found?.secret, header.belongs(to: secret) else { continue }
        let keyed = KeyedHeader(header: header, secret: secret)
        guard let vault = try open(keyed, with: keys) else { continue }
        do { try remember(keyed) } catch {
          monitor.tell(
            Message(
              "This device could not remember the Secret Key, so keep its words at hand.",
              because: error))
        }
        return vault
      }
      throw Slot.Purpose.recovery.refusal
    }
  }
}
