import CofferCatalog
import CofferLedger
import CofferSync

/// A change of what opens the vault. ``ChangeKey`` carries one out.
package protocol KeyChange {
  /// Makes the change in this store. Returns the reports of any sync that came before.
  func commit(in vault: Vault, _ delivery: KeyDelivery) throws -> [SyncReport]
}

/// Makes such a change, and sends it to the vault's remotes.
package struct ChangeKey: VaultRequest {
  package static let policy = Policy.needsPassword

  private let change: any KeyChange
  private let whenSaved: () -> Void

  /// - Parameter whenSaved: Called before the sending, which may take long.
  package init(_ change: some KeyChange, whenSaved: @escaping () -> Void = {}) {
    (self.change, self.whenSaved) = (change, whenSaved)
  }

  package func run(in vault: Vault) throws -> KeyChangeReport {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: @escaping Connector) throws -> KeyChangeReport
  {
    let delivery = KeyDelivery(of: vault, through: connect)
    let earlier = try change.commit(in: vault, delivery)
    whenSaved()
    return delivery.send(after: earlier)
  }
}

/// What a person has said of recovery phrases that were not made on this device: by their ids, whether
/// to keep each.
package typealias PhraseDecisions = [String: Bool]

extension KeySwitch {
  /// A switch to a new key, made with all that the other devices have sent under the present one.
  ///
  /// - Parameter decisions: Nil ends every phrase.
  /// - Returns: With the reports of that sync.
  static func prepare(
    _ vault: Vault, to password: Password, phrases decisions: PhraseDecisions?,
    _ delivery: KeyDelivery
  ) throws -> (KeySwitch, [SyncReport]) {
    try password.validate()
    let reports = try delivery.catchUp()
    // Someone who has only a phrase can neither follow a password nor be asked much, and must get in.
    let isRecovering = vault.opener.purpose == .recovery
    guard isRecovering || !reports.contains(where: { $0.lag == .key }) else {
      throw CofferError.outdated
    }
    let all = try vault.catalog.read { snapshot in
      try snapshot.shared.phrases.map { ($0, try snapshot.describe($0)) }
    }
    var (kept, isAnyEnded) = ([Phrase](), decisions == nil)
    for (phrase, status) in all where decisions != nil {
      switch status.isConfirmed || vault.wasOpened(by: phrase) ? true : decisions?[status.id] {
      case true?: kept.append(phrase)
      case false?: isAnyEnded = true
      case nil where isRecovering:
        vault.monitor.tell(
          "Another recovery phrase, \(status.origin), does not get the new key. It works again once the device that made it is given the new password."
        )
      case nil: throw CofferError(.conflict, .unconfirmedPhrases, remedy: .decidePhrases)
      }
    }
    let keyring = vault.storage.keyring.rotated(as: isAnyEnded ? .revocation : .plain)
    var change = KeySwitch(of: vault, to: password, keyring: keyring)
    change.phrases = kept
    return (change, reports)
  }
}

extension Vault {
  func wasOpened(by phrase: Phrase) -> Bool {
    opener.master == phrase.recipient.master(salt: keyed.header.salt)
  }
}
