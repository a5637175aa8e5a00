import CofferSystem

/// Other programs that are in a tree which is about to go. One such as tar goes on in the folders
/// that it has opened, and would miss the rest of them.
///
/// Linux shows the open folders only of this user's programs. Another's is seen if it holds the
/// folder above the tree, and is otherwise known only by what it reads.
struct Visitors {
  /// For how long one may read nothing and still be waited for. The traces must go at some time.
  struct Patience {
    /// It has a folder open.
    var seen = Duration.seconds(600)
    /// It has been in the old tree, and nothing will show when it leaves.
    var unseen = Duration.seconds(60)
    /// Someone read a block just before the trees were exchanged. It may well have been a vault.
    var suspected = Duration.seconds(1)
  }

  let room: Room
  var patience = Patience()
  let stop: Cancellation
  /// Called when a wait begins.
  let heldUp: () -> Void

  private var files: any FileLayer { room.files }

  /// It follows the folders wherever they are moved.
  func watch(_ tree: FilePath) -> () -> FileActivity { files.watchFiles(in: folders(of: tree)) }

  /// - Parameters:
  ///   - isEntered: Says whether one holds the folder that was above the tree.
  ///   - earlier: A ``watch(_:)`` from when it was the room's tree.
  func waitUntilGone(
    from tree: FilePath, isEntered: () -> Bool = { false }, earlier: (() -> FileActivity)? = nil
  ) throws {
    func isOpen() -> Bool { files.isAnyOpen(folders(of: tree)) }
    func hasReader() throws -> Bool {
      try earlier.map { try $0() != .nothing && isOpening($0) } == true
    }
    if isOpen() || isEntered() {
      // If this process is ended, the next could not tell.
      if !isOpen() { try room.raise(.visited) }
      try wait(for: patience.seen, of: earlier ?? watch(tree)) { isEntered() || isOpen() }
    } else if try room.isRaised(.visited) || hasReader() {
      try room.raise(.visited)
      try wait(for: patience.unseen, of: earlier ?? watch(tree))
    } else {
      return
    }
    try room.lower(.visited)
  }

  /// Coffer itself opens no file in an old tree.
  private func isOpening(_ activity: () -> FileActivity) throws -> Bool {
    var hasOpened = false
    func look() -> FileActivity {
      let latest = activity()
      hasOpened = latest == .opened
      return latest
    }
    try wait(for: patience.suspected, of: look) { !hasOpened }
    return hasOpened
  }

  private func wait(
    for silence: Duration, of activity: () -> FileActivity, while isThere: () -> Bool = { true }
  ) throws {
    heldUp()
    var deadline = Deadline(in: silence)
    repeat {
      try stop.check()
      pause(for: .milliseconds(100))
      if activity() != .nothing { deadline = Deadline(in: silence) }
    } while !deadline.hasPassed && isThere()
  }

  private func folders(of tree: FilePath) -> [FilePath] {
    [tree] + Room.folders.map(tree.appending)
  }
}
