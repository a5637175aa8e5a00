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
    let (isKnown, remotes) = try catalog.read { (try $0.shared.isOutdated, $0.shared.remotes) }
    if isKnown { return true }
    for remote in remotes where remote.target != skipped {
      let replica = try? look(at: remote, connect(remote.target))
      try translatingErrors(catalog.monitor.cancellation.check)
      if let replica, try verdict(of: replica, remembering: remembering) == .replaced {
        return true
      }
    }
    return false
  }

  /// A glance, unless that shows anything else that goes with a change of key: a slot that has gone,
  /// or a root under another key. Format 1 leaves no sign, and its beacons take a listing to find.
  private func look(at remote: Remote, _ files: any RemoteFiles) throws -> Replica {
    let (storage, stop) = (catalog.storage, catalog.storage.signs.stop)
    guard let slot = remote.view.heads.first(where: \.isMerged)?.passwordSlots.first else {
      return try vault.replica(of: files)
    }
    let replica = try vault.replica(atTopOf: files)
    let isCalm =
      try replica.look(for: [stop, slot], at: files) && replica.files[slot] != nil
      && !replica.markers.isEmpty
      && replica.markers.keys.allSatisfy(storage.isOfPresentKey)
    return isCalm || replica.files[stop] != nil ? replica : try vault.replica(of: files)
  }

  func verdict(of replica: Replica, remembering: Bool) throws -> Signs.Verdict {
    let verdict = catalog.storage.signs.verdict(among: replica.files.keys)
    if verdict == .replaced, remembering {
      try catalog.write { try $0.setState(ReplacedKey(epoch: catalog.storage.keyring.epoch)) }
    }
    return verdict
  }
}
