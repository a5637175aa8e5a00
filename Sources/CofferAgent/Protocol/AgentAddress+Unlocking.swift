import CofferKit
import CofferSystem

/// A browser's wish to have the store unlocked. No agent runs then, so it is an empty file.
extension AgentAddress {
  /// Whether a browser has asked, lately.
  package var isUnlockWished: Bool {
    get throws {
      try DiskFiles().status(of: unlockWish, followingLinks: false).map {
        $0.modified.adding(seconds: Int64(BrowserRequest.lifetime)) > SystemClock().now
      } ?? false
    }
  }

  /// Returns whether the wish is a new one.
  package func askForUnlock() throws -> Bool {
    guard try !isUnlockWished else { return false }
    try makePrivateFolder(folder)
    try DiskFiles().write([], to: unlockWish, replacing: true)
    return true
  }

  package func forgetUnlockWish() throws {
    do { try DiskFiles().remove(unlockWish) } catch let error as SystemError where error.isMissing {
    }
  }
}
