import CofferSync
import CofferSystem

/// Takes in the entries of a mirror that wait for another device, as edits of this one. It is for a device
/// that is lost: if that syncs after all, they meet what it has done since as any other edits would.
package struct StopWaiting: VaultRequest, WireRequest {
  package static let name = "mirror.stop-waiting"
  package static let policy = Policy.use

  private let target: Name

  package init(at target: Name) { self.target = target }

  package func run(in vault: Vault) throws -> MirrorReport {
    try run(in: vault, through: vault.store.connector(vault.monitor))
  }

  package func run(in vault: Vault, through connect: Connector) throws -> MirrorReport {
    let hasRemotes = try vault.catalog.read { snapshot in
      _ = try snapshot.mirror(at: target)
      return !snapshot.shared.remotes.isEmpty
    }
    // What it waits for may be there by now.
    let synced = hasRemotes ? try Sync().run(in: vault, through: connect) : []
    if !synced.contains(where: \.isDone), let problem = synced.flatMap(\.problems).first {
      throw problem.introduced(by: "Nothing was taken in, since no remote could be synced first.")
    }
    var round = MirrorRound(of: target, in: vault)
    round.mayWait = false
    try round.run()
    return round.report
  }
}
