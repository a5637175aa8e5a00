import CofferCatalog
import CofferLedger
import CofferModel

/// Watches the remotes for the sign that the vault's key has been replaced. One is enough to stop every
/// sync, since what is sent anywhere under that key may reach whoever was to be shut out.
struct Lookout {
  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  init(of vault: LocalVault) { self.vault = vault }

  /// A remote that is out of reach says nothing.
  func isKeyReplaced(atAnyBut skipped: Name, through connect: Connector, remembering: Bool) throws
    -> Bool
  {
    let (isKnown, targets) = try catalog.read {
      (try $0.shared.isOutdated, $0.shared.remotes.map(\.target))
    }
    if isKnown { return true }
    for target in targets where target != skipped {
      let replica = try? vault.replica(of: connect(target))
      try translatingErrors(catalog.monitor.cancellation.check)
      if let replica, try verdict(of: replica, remembering: remembering) == .replaced {
        return true
      }
    }
    return false
  }

  func verdict(of replica: Replica, remembering: Bool) throws -> Signs.Verdict {
    let verdict = catalog.storage.signs.verdict(among: replica.files.keys)
    if verdict == .replaced, remembering {
      try catalog.write { try $0.setState(ReplacedKey(epoch: catalog.storage.keyring.epoch)) }
    }
    return verdict
  }
}
