import CofferCrypto
import CofferLedger
import Synchronization

/// Lets one piece of work go on in folders that have locked for everybody else.
///
/// Until ``Catalog/close(lendingTo:where:)`` lends it their keys it has none, and a catalog with it is like
/// any other. From then on that catalog reads the ledgers for itself, as another process would.
package final class FolderLease: Sendable {
  private let own = Mutex<Sight?>(nil)

  package init() {}

  var sight: Sight? { own.withLock { $0 } }

  /// The ids of the keys that it has been lent.
  package var keys: [Identifier] { Array((sight?.keys ?? [:]).keys) }

  func borrow(_ keys: FolderKeyring) { own.withLock { $0 = $0 ?? Sight(with: keys) } }

  /// Has it keep up with folders that have been opened since it was lent any.
  package func admit(_ keys: FolderKeyring) {
    guard let sight, !Set(keys.keys).isSubset(of: sight.keys.keys) else { return }
    sight.held.withLock { _ in sight.folderKeys.withLock { $0.merge(keys) { $1 } } }
  }

  package func close(where isGoing: (Identifier) -> Bool) { _ = sight?.close(where: isGoing) }

  /// Drops all that it has been lent.
  package func giveBack() { own.withLock { $0 = nil } }
}
