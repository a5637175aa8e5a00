import Glibc

/// How the name of a draft begins, where it needs one. A crash can leave such a file behind.
package let draftPrefix = ".coffer-draft-"

/// The temporary names of drafts. A draft is locked while it has one, which tells it from one whose
/// writer is gone.
enum DraftName {
  static func random(beside path: FilePath) -> FilePath {
    path.parent.appending(draftPrefix + String(UInt64.random(in: 0 ... .max), radix: 16))
  }

  static func matches(_ name: [UInt8]) -> Bool {
    let number = String(decoding: name.dropFirst(draftPrefix.utf8.count), as: UTF8.self)
    return name.starts(with: draftPrefix.utf8) && UInt64(number, radix: 16) != nil
  }

  /// Where there are no locks this does nothing, and no draft is ever taken for abandoned.
  static func markInUse(_ file: Descriptor) {
    _ = try? attempt("lock \(file.name)") { flock(file.raw, LOCK_EX) }
  }

  /// On an SMB share, a lock that stayed would keep others from reading the finished file.
  static func unmark(_ file: Descriptor) { flock(file.raw, LOCK_UN) }

  static func removeIfAbandoned(_ draft: FilePath) {
    let flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY
    guard let file = try? Descriptor(opening: draft, flags: flags, to: "read"),
      flock(file.raw, LOCK_SH | LOCK_NB) == 0
    else { return }
    withExtendedLifetime(file) { _ = unlink(draft.cString) }
  }
}
