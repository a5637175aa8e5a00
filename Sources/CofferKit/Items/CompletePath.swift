import CofferCatalog
import CofferLedger

/// The paths with which a shell may finish what has been typed. A folder's ends in a slash.
package struct CompletePath: VaultRequest, WireRequest {
  package static let name = "item.complete-path"
  package static let policy = Policy.passive

  private static let limit = 1000

  package enum Goal: Codable, Sendable { case item, folder, either }

  private let typed: ItemPath
  private let goal: Goal

  package init(_ typed: ItemPath, goal: Goal) { (self.typed, self.goal) = (typed, goal) }

  package func run(in vault: Vault) throws -> [String] {
    try vault.catalog.read { snapshot in
      let folder = typed.isFolderOnly ? ItemPath(names: typed.names) : typed.parent
      let start = typed.isFolderOnly ? [] : Array(typed.names.last?.bytes ?? [])
      var paths = self.paths(in: folder, startingWith: start, snapshot)
      // Nobody who wants an item stops at the only folder that fits.
      if goal == .item, paths.count == 1, paths[0].isFolderOnly,
        case let inside = self.paths(in: paths[0], startingWith: [], snapshot), !inside.isEmpty
      {
        paths = inside
      }
      return paths.map { "\($0)" + ($0.isFolderOnly ? "/" : "") }.sorted()
    }
  }

  /// Case counts only if something fits with it.
  private func paths(in folder: ItemPath, startingWith start: [UInt8], _ snapshot: Snapshot)
    -> [ItemPath]
  {
    let (tree, folded) = (snapshot.tree, start.folded)
    let near = tree.children(of: snapshot.folders(at: folder)).lazy.filter { entry in
      // What has been typed may go on into a qualifier.
      tree.isLive(entry) && (entry.isFolder || goal != .folder)
        && zip(entry.title.bytes.folded, folded).allSatisfy(==)
    }
    .map { entry in
      entry.isFolder
        ? ItemPath(names: folder.names + [entry.title], isFolderOnly: true)
        : snapshot.exactPath(of: entry).spelledOut
    }
    .filter { $0.names.last?.bytes.folded.starts(with: folded) == true }
    let all = Array(near.prefix(Self.limit)).withoutRepeats
    let exact = all.filter { $0.names.last?.bytes.starts(with: start) == true }
    return exact.isEmpty ? all : exact
  }
}
