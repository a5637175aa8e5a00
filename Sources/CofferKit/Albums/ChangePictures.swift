import CofferCatalog
import CofferLedger

/// Makes the same changes to many pictures and films: to all of them, or to none. A folder stands for
/// those that it holds. The reply is how many changed.
package struct ChangePictures: VaultRequest, WireRequest {
  package static let name = "media.change"
  package static let policy = Policy.use

  private let paths: [ItemPath]
  private let changes: [PictureChange]

  package init(_ paths: [ItemPath], _ changes: [PictureChange]) {
    (self.paths, self.changes) = (paths, changes)
  }

  package func run(in vault: Vault) throws -> Int {
    let (count, locked) = try vault.catalog.write { transaction in
      var (pictures, locked) = ([Entry](), [ItemPath]())
      for path in paths {
        let entries = try transaction.snapshot.everything(at: path)
        let isFolder = path == .top || entries[0].isFolder
        pictures +=
          isFolder ? entries.filter { $0.shot != nil } : [try transaction.snapshot.item(path)]
        locked += transaction.snapshot.lockedFolders(among: entries)
      }
      return (try transaction.change(pictures, by: changes), locked)
    }
    vault.monitor.tell(ofPassingOver: locked)
    return count
  }
}
