import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferSync
import CofferSystem

/// Takes the password, and any new key, that another device has given the vault. A slot at one of the
/// remotes is the proof that it is the right one.
package struct FollowPassword: KeyRequest {
  package typealias Reply = Void

  package static let name = "sync.follow"
  package static let policy = Policy.use
  package static let isForEveryone = true

  /// What the password opens at one remote.
  private struct Finding {
    let remote: Remote
    let ticket: Ticket
    let keyring: Keyring
    let stamp: Identifier
  }

  @HandedOver private var password: Password
  /// The new words, if the other device has replaced those too.
  @HandedOver private var secretKey: SecretKey?

  package init(_ password: Password, secretKey: SecretKey? = nil) {
    self.password = password
    self.secretKey = secretKey
  }

  package func run(in vault: Vault) throws -> Vault {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> Vault {
    let (own, findings) = (vault.storage.keyring, try findNewerKeys(of: vault, through: connect))
    let best = findings.reduce(findings[0]) {
      $1.keyring.epochCount > $0.keyring.epochCount ? $1 : $0
    }
    // An agent goes on with the result for all its clients, so one client's folders must not be open in it.
    try vault.perform(LockFolder(nil))
    var change = KeySwitch(
      of: vault, to: password, keyring: own.includes(best.keyring) ? own : best.keyring)
    (change.mayStay, change.endsPhrasesKnowingly) = (true, false)
    if own.includes(best.keyring) || best.keyring.includes(own) {
      change.stamp = best.stamp
      for found in findings where found.keyring.epoch == best.keyring.epoch {
        change.tickets[found.remote.target] = found.ticket
      }
    } else {
      change.unite(with: [best.keyring])
    }
    change.phrases = try vault.catalog.read { snapshot in
      if change.keyring.epoch == own.epoch { return try snapshot.shared.phrases }
      // The other device's own come with the sync. A new key of format 1 says nothing of revocations.
      guard !best.keyring.revokes(since: own), !best.keyring.isOfFormat1 else { return [] }
      return try snapshot.shared.phrases.filter(snapshot.isConfirmed)
    }
    let (old, new) = (try best.remote.ticket(in: own).keyed.secret, best.ticket.keyed.secret)
    change.replacedSecrets = ([old], new)
    // A store that had other words than the remote keeps its own.
    guard old != new, old == vault.keyed.secret else {
      try change.commit()
      return vault
    }
    try vault.store.replaceSecret(of: vault.keyed, with: new) { keyed in
      change.keyed = keyed
      try change.commit()
    }
    return vault
  }

  /// What the password opens at the remotes, where that is a new key or the newest password. There is
  /// at least one.
  private func findNewerKeys(of vault: Vault, through connect: Connector) throws -> [Finding] {
    let (own, newest) = (
      vault.storage.keyring, try vault.catalog.read { try $0.shared.newestPasswordStamp }
    )
    var (findings, failures, hasOtherWords) = ([Finding](), [any Error](), false)
    let remotes = try RemoteList(of: vault.local).remotes(named: [])
    for remote in remotes {
      do {
        let replica = try vault.local.replica(of: connect(remote.target))
        let secrets =
          try [remote.ticket(in: own).keyed.secret, vault.keyed.secret]
          + [secretKey?.secret].compactMap(\.self)
        // A change of key keeps the cost, so a header with another is not to be spent a password on.
        let found = HeaderFiles(try replica.headers()) { $0 == remote.header.cost }.headers
        for header in ([remote.header] + found).withoutRepeats {
          guard let secret = secrets.first(where: header.belongs) else {
            hasOtherWords = true
            continue
          }
          let ticket = try KeyedHeader(header: header, secret: secret).ticket(for: password.bytes)
          if let (keyring, stamp) = try vault.store.open(replica, with: ticket),
            keyring.vault == own.vault,
            try !own.includes(keyring)
              || stamp == newest && vault.catalog.read({ try $0.shared.isPasswordOutdated })
          {
            findings.append(Finding(remote: remote, ticket: ticket, keyring: keyring, stamp: stamp))
          }
        }
      } catch {
        failures.append(error)
      }
    }
    guard findings.isEmpty else { return findings }
    if failures.count == remotes.count { throw failures[0] }
    if hasOtherWords, secretKey == nil {
      throw CofferError(.locked, .newWordsNeeded, remedy: .giveNewWords)
    }
    throw CofferError(
      .wrongPassword,
      "That is not the password that holds on the other device\(hasOtherWords ? ", or those are not its words" : ""), or the change has not reached a remote. Check it, and that the other device has synced."
    )
  }
}

extension FollowPassword {
  /// Follows, and then does the sync that had stopped to ask.
  ///
  /// - Parameter earlier: The reports of that sync, which the new ones take in.
  package func resume<Access: VaultAccess>(
    _ options: SyncOptions, after earlier: [SyncReport] = [], in vault: Access
  ) throws -> (vault: Access, reports: [SyncReport]) {
    let followed = try vault.proceed(self)
    let reports = try followed.perform(Sync(options)).map { report in
      earlier.first { $0.remote == report.remote }.map(report.after) ?? report
    }
    return (followed, reports)
  }
}
