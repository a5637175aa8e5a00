import Glibc
import Synchronization

/// This process's umask.
enum CreationMask {
  private static let inherited = Mutex<mode_t?>(nil)

  /// Keeps the mask from taking the owner's own rights, which would leave folders that cannot be
  /// entered and files that cannot be read. What it takes from others stays as it is.
  static func spareOwner() {
    inherited.withLock { inherited in
      let mask = umask(0o077)
      umask(mask & 0o077)
      inherited = inherited ?? mask
    }
  }

  /// Puts back the mask that this process was started with.
  static func restore() {
    if let mask = inherited.withLock({ $0 }) { umask(mask) }
  }
}
