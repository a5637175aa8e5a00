import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Gives the pictures in sight what their sidecars say, where nothing has yet. It removes nothing, and is
/// quick when no folder has changed. The reply is how many pictures it changed.
package struct ApplySidecars: VaultRequest, WireRequest {
  package static let name = "sidecars.apply"
  package static let policy = Policy.passive

  /// The folders in which nothing has been saved since they were looked at.
  private struct Visited: Index {
    var folders: Set<Identifier> = []
    var isAll = false

    mutating func update(_ entry: Entry) {
      folders.remove(entry.parent)
      isAll = false
    }
  }

  package init() {}

  package func run(in vault: Vault) throws -> Int {
    let paths: Set<ItemPath> = try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      let due = snapshot.consult(Visited.self) { visited -> [Identifier] in
        guard !visited.isAll else { return [] }
        visited.isAll = true
        let all = [Tree.top] + tree.placed.filter { $0.isFolder && tree.isLive($0) }.map(\.id)
        return all.filter { visited.folders.insert($0).inserted }
      }
      return Set(
        due.filter { tree.hasSidecars(in: [$0]) }.map { tree.entries[$0].map(tree.path) ?? .top })
    }
    guard !paths.isEmpty else { return 0 }
    let round = SidecarRound(.catchingUp, in: vault)
    do { try vault.catalog.holdingBlocks { try round.run(in: paths) } } catch {
      try? vault.catalog.read { $0.consult(Visited.self) { $0 = Visited() } }
      throw error
    }
    return round.changed
  }
}
