import CofferCrypto
import CofferSystem

// ext4 gives a new file the lowest free inode. So a file that is made where earlier blocks have been
// marks their places, and with those how many were born or retired when.
extension FileLayer {
  /// Has new files pass over the first free inodes, and over a random number of them, for as long as
  /// the result lasts.
  func occupyFreeInodes(beside folder: FilePath) -> [AnyObject] {
    (0..<32 + Random.number(below: 64)).compactMap { _ in try? draft(folder.appending("unnamed")) }
  }
}
