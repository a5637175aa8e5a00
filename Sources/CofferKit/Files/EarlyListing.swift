import CofferSystem
import Synchronization

/// Lists folders on another thread while the vault is being unlocked, for ``SourceTree`` to draw on.
/// What it has not reached by then, or could not list, is simply listed later.
package final class EarlyListing: Sendable {
  typealias Listing = [(name: Name, status: FileStatus)]

  /// Nil once they have been taken.
  private let listings = Mutex<[FilePath: Listing]?>([:])

  package init(of paths: [FilePath], in files: any FileLayer) {
    inBackground { [self] in
      var waiting = Array(paths.reversed())
      while let folder = waiting.popLast() {
        let listing = try? Self.list(folder, in: files)
        let isWanted = listings.withLock { listings in
          listings?[folder] = listing
          return listings != nil
        }
        guard isWanted else { return }
        for (name, status) in (listing ?? []).reversed() where status.kind == .folder {
          waiting.append(folder.appending(name.bytes))
        }
      }
    }
  }

  /// Stops, and gives the folders that have been listed.
  func take() -> [FilePath: Listing] { listings.withLock { $0.take() } ?? [:] }

  private static func list(_ folder: FilePath, in files: any FileLayer) throws -> Listing? {
    var listing: Listing = []
    for name in try files.list(folder).map(Name.init).sorted() {
      guard let status = try files.status(of: folder.appending(name.bytes), followingLinks: false)
      else { return nil }
      listing.append((name, status))
    }
    return listing
  }
}
