import CofferCrypto
import CofferLedger
import Synchronization

/// The keys of the locked folders that are open, and the vault as it shows with them.
final class Sight: Sendable {
  /// Nil until it is read, and after a failure that may have left it ahead of the disk.
  let held = Mutex<Snapshot?>(nil)
  /// They outlast any one reading of the ledgers, and change only while ``held`` is locked.
  let folderKeys: Mutex<FolderKeyring>

  init(with keys: FolderKeyring = [:]) { folderKeys = Mutex(keys) }

  var keys: FolderKeyring { folderKeys.withLock { $0 } }

  /// Drops keys, and all that was opened with them. Returns whether there were any.
  ///
  /// - Parameter first: Sees all the keys before any goes, with every user of this shut out.
  func close(where isGoing: (Identifier) -> Bool, first: (FolderKeyring) -> Void = { _ in }) -> Bool
  {
    held.withLock { held in
      let before = keys
      guard before.keys.contains(where: isGoing) else { return false }
      first(before)
      let kept = before.filter { !isGoing($0.key) }
      folderKeys.withLock { $0 = kept }
      held?.forgetTree(keeping: kept)
      return true
    }
  }
}
