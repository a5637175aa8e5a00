import CofferAgent
import CofferDevice
import CofferKit
import CofferSync
import CofferSystem

/// What a person asks for that concerns a store's agent or the clipboard as well as a vault.
package struct Flows {
  private let store: Store

  package init(for store: Store) { self.store = store }

  /// Ends the agent, clears a copied secret, and waits until the agent's memory is gone.
  ///
  /// - Parameters:
  ///   - hard: Whether to refuse the PIN and the fingerprint too, until the password is given.
  ///   - everyStore: Whether to do so for all of this user's stores.
  /// - Returns: The failures. None keeps the rest from locking.
  package func lock(hard: Bool, everyStore: Bool = false) throws -> [CofferError] {
    var failures: [CofferError] = []
    func attempt(_ step: () throws -> Void) {
      do { try step() } catch { failures.append(CofferError(error)) }
    }
    // It comes first, because the app's process ends with its agent.
    if hard && everyStore {
      attempt {
        try QuickUnlockLease.suspendAll(in: store.environment.stateFolder, files: store.files)
      }
    } else if hard {
      attempt(store.suspendQuickUnlock)
    }
    failures += try store.lockAgents(ofEveryStore: everyStore)
    attempt(Clipboard.clear)
    return failures
  }

  /// Drops a folder's key, or with nil, every folder's, and clears a copied secret.
  ///
  /// - Parameter agent: With none, no folder is open.
  package func lock(folder path: ItemPath?, in agent: AgentClient?) throws {
    try agent?.perform(LockFolder(path))
    try Clipboard.clear()
  }

  /// Destroys a vault, and then ends an agent that holds it, even if only part of that was done.
  ///
  /// - Returns: How many bytes smaller the store is.
  package func destroy(_ vault: Vault, freeingBlocks: Bool) throws -> Int {
    let freed = Result { try vault.perform(DestroyVault(freeingBlocks: freeingBlocks)) }
    let locked = Result { try store.lockAgent(of: vault) }
    let size = try freed.get()
    try locked.get()
    return size
  }

  /// Changes a vault's key. An agent that holds the vault goes on under the new one.
  package func changeKey(of vault: Vault, by change: some KeyChange) throws -> KeyChangeReport {
    let secret = vault.secretKey.secret
    var store = store
    store.monitor.isCancelled = { false }
    let report = try vault.perform(
      ChangeKey(change) {
        guard let agent = try? store.agent, agent.id == vault.id else { return }
        // One that cannot follow has the old key, and says so to whoever asks it.
        _ = try? agent.proceed(Reopen(vault.proof))
      })
    // Whichever vault an agent holds, it has the former words.
    if vault.secretKey.secret != secret {
      for failure in try Flows(for: store).lock(hard: false) { store.monitor.tell(failure.message) }
    }
    return report
  }

  /// Brings a remote's vault into the store, and syncs.
  package func join(_ target: Target, password: Password, secretKey: SecretKey, automatic: Bool)
    throws -> (vault: Vault, report: SyncReport)
  {
    try store.lockAgentIfVacant()
    return try store.join(target, password: password, secretKey: secretKey, automatic: automatic)
  }
}
