import CofferCatalog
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

  @HandedOver private var password: Password

  package init(_ password: Password) { self.password = password }

  package func run(in vault: Vault) throws -> Vault {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> Vault {
    let change = PasswordChange(vault: vault)
    let (keyring, stamp) = try newerKeys(of: vault, through: connect)
    if vault.storage.keyring.includes(keyring) {
      return try change.replacePassword(password, keyring: vault.storage.keyring, stamp: stamp) {
        _ in
      }
    }
    // Two devices have each replaced the key. A third key stands above both.
    guard keyring.includes(vault.storage.keyring) else {
      return try change.announce(
        password, keyring: vault.storage.keyring.rotated(with: keyring), mayStay: true)
    }
    if try vault.perform(HasRecoveryPhrase()) {
      vault.monitor.tell(
        "The recovery phrase that holds is that of the device that replaced the key.")
    }
    // Whoever had the old key could have set these, so they yield to the other device's.
    return try change.replacePassword(
      password, keyring: keyring, stamp: stamp, keepsRecovery: false, mayStay: true
    ) { try $0.changeSettings([Field.password: nil, Field.recoveryKey: nil]) }
  }

  /// What the password opens at a remote, if that is a new key or the newest password.
  private func newerKeys(of vault: Vault, through connect: Connector) throws -> (
    keyring: Keyring, stamp: Identifier
  ) {
    let newest = try vault.catalog.read { try $0.shared.newestPasswordStamp }
    var failures: [any Error] = []
    let remotes = try RemoteList(of: vault.local).remotes(named: [])
    for remote in remotes {
      do {
        let replica = try vault.local.replica(of: connect(remote.target))
        let ticket = try remote.ticket(in: vault.storage.keyring).keyed.ticket(for: password.bytes)
        if let found = try vault.store.open(replica, with: ticket),
          found.keyring.vault == vault.storage.keyring.vault,
          found.stamp == newest || !vault.storage.keyring.includes(found.keyring)
        {
          return found
        }
      } catch {
        failures.append(error)
      }
    }
    if failures.count == remotes.count { throw failures[0] }
    throw CofferError(
      .wrongPassword,
      "That is not the password that the other device set, or its slot has not reached a remote. Check it, and that the other device has synced."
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
