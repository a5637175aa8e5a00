import CofferCrypto
import CofferSystem

extension Heap {
  /// Keeps the files that are made from now on out of the inodes that earlier ones have left, for as
  /// long as the result lasts. ext4 hands out the lowest free one, so a file of the upgrade would mark
  /// the place of the old header, and with it how many blocks were born later.
  ///
  /// - Parameter going: Files that are about to be removed.
  package func occupyFreeInodes(keeping going: [FilePath]) -> [AnyObject] {
    let unnamed = path(ofFolder: 0).appending("unnamed")
    return going.compactMap { try? files.open($0) }
      + (0..<32 + Random.number(below: 64)).compactMap { _ in try? files.draft(unnamed) }
  }
}
