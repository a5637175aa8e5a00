import CofferSync
import CofferSystem

/// Takes in the entries of a mirror that wait for another device, as edits of this one. It is for a device
/// that is lost: if that syncs after all, they meet what it has done since as any other edits would.
package struct StopWaiting: VaultRequest, WireRequest {
  package static let name = "mirror.stop-waiting"
  package static let policy = Policy.use

  private let target: Name
  private let patience: Patience

  /// - Parameter puttingBack: Whether the items that it has taken out of the file go in again.
  package init(at target: Name, puttingBack: Bool) {
    (self.target, patience) = (target, puttingBack ? .putsBack : .takesIn)
  }

  package func run(in vault: Vault) throws -> MirrorReport {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> MirrorReport {
    let hasRemotes = try vault.catalog.read { snapshot in
      _ = try snapshot.mirror(at: target)
      return !snapshot.shared.remotes.isEmpty
    }
    func sync() throws -> [SyncReport] {
      hasRemotes ? try Sync().run(in: vault, through: connect) : []
    }
    // What it waits for may be at any remote by now.
    if let problem = try sync().filter({ !$0.isDone }).flatMap(\.problems).first {
      throw problem.introduced(
        by: "Nothing was taken in, since every remote has to be synced first.")
    }
    var round = MirrorRound(of: target, in: vault)
    round.patience = patience
    try round.run()
    try round.tellOfUntrustedChanges()
    var report = round.report
    if report.hasChangedVault { report.problems += try sync().flatMap(\.problems) }
    return report
  }
}
