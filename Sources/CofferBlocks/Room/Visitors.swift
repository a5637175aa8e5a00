import CofferSystem

/// Other programs that are in a tree which is about to go. One such as tar goes on in the folders
/// that it has opened, and would miss the rest of them.
struct Visitors {
  /// One that has read nothing for so long is not waited for, or the traces might stay for ever.
  private static let patience = Duration.seconds(600)

  let files: any FileLayer
  let stop: Cancellation
  /// Called when a wait begins.
  let heldUp: () -> Void

  /// - Parameter isEntered: Says whether there is one that this user cannot look into.
  func waitUntilGone(from tree: FilePath, isEntered: () -> Bool = { false }) throws {
    let folders = [tree] + Room.folders.map(tree.appending)
    func isInUse() -> Bool { isEntered() || files.isAnyOpen(folders) }
    guard isInUse() else { return }
    heldUp()
    let hasRead = files.watchReads(in: folders)
    var deadline = Deadline(in: Self.patience)
    repeat {
      try stop.check()
      pause(for: .milliseconds(100))
      if hasRead() { deadline = Deadline(in: Self.patience) }
    } while !deadline.hasPassed && isInUse()
  }
}
