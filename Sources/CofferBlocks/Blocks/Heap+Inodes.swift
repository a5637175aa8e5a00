import CofferSystem

extension Heap {
  /// Keeps the files of an upgrade out of the inodes of the earlier store, for as long as the result lasts.
  ///
  /// - Parameter going: Files that are about to be removed.
  package func occupyFreeInodes(keeping going: [FilePath]) -> [AnyObject] {
    going.compactMap { try? files.open($0) } + files.occupyFreeInodes(beside: path(ofFolder: 0))
  }
}
