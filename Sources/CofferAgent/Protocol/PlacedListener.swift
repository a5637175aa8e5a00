import CofferSystem

/// A listener whose path another process may take over.
struct PlacedListener: Sendable {
  let listener: Listener
  private let identity: FileStatus.Identity?

  /// Call it with the lock of the sockets' folder.
  init(at path: FilePath) throws {
    listener = try Listener(at: path)
    identity = try DiskFiles().status(of: path, followingLinks: false)?.identity
  }

  /// Whether the path still leads to it.
  var isInPlace: Bool {
    (try? DiskFiles().status(of: listener.path, followingLinks: false))?.identity == identity
  }

  func removeFile() {
    if isInPlace { try? DiskFiles().remove(listener.path) }
  }
}

/// Runs `work` while no other process does so for that folder.
func holdingLock<Result>(
  on folder: FilePath, until stop: Cancellation = .never, _ work: () throws -> Result
) throws -> Result {
  var rest = Duration.milliseconds(5)
  while true {
    if let lock = try DiskFiles().tryLock(folder, exclusive: true) {
      return try withExtendedLifetime(lock, work)
    }
    try stop.check()
    pause(for: rest)
    rest = min(rest * 2, .milliseconds(100))
  }
}
