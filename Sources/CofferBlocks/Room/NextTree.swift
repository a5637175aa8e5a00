import CofferSystem

/// A second set of folders for the room's files. A folder remembers the order in which its names
/// came, and how many it has had; a new one does not. Its user is the one who is settling.
struct NextTree {
  let room: Room

  private var files: any FileLayer { room.files }

  /// Puts new folders in place of the room's, and gives every file a new change time. No block is
  /// ever absent from its name, and nobody waits but for the one call that exchanges the trees.
  ///
  /// - Parameter beforeClearing: Given the old folders once they have been replaced.
  /// - Returns: False, with the room as it was, if it has been changed meanwhile.
  func renew(beforeClearing: ([FilePath]) -> Void) throws -> Bool {
    let linked = Set(try build())
    for folder in Room.folders.map(room.nextTree.appending) + [room.nextTree, room.workshop] {
      room.resetTime(of: folder)
      try files.syncFolder(folder)
    }
    let isDone = try room.holding(exclusively: true) {
      guard try !room.isChanged else { return false }
      try files.exchange(room.nextTree, room.tree)
      room.resetTime(of: room.top)
      return true
    }
    if isDone { beforeClearing([room.nextTree] + Room.folders.map(room.nextTree.appending)) }
    // Another program, such as one that restores a backup, knows nothing of the lock.
    for place in try places() where isDone && !linked.contains(place) {
      try room.changing {
        try files.rename(room.nextTree.appending(place), to: room.tree.appending(place))
      }
    }
    try clear()
    return isDone
  }

  /// Gives each file a second name, in random order, and returns their places.
  @discardableResult
  func build() throws -> [String] {
    for folder in [room.nextTree] + Room.folders.shuffled().map(room.nextTree.appending) {
      try files.makeFolder(folder)
      try files.keepInPlace(folder)
    }
    return try places(in: room.tree).shuffled().filter { place in
      do {
        try files.link(room.tree.appending(place), as: room.nextTree.appending(place))
        return true
      } catch let error as SystemError where error.isMissing {
        return false
      }
    }
  }

  /// Removes it, in random order.
  func clear() throws {
    guard try files.exists(room.nextTree) else { return }
    // It may be the tree that was in use a moment ago.
    for folder in [room.top, room.workshop] { try files.syncFolder(folder) }
    for place in try places().shuffled() { try files.remove(room.nextTree.appending(place)) }
    for folder in Room.folders { try files.removeEmptyFolder(room.nextTree.appending(folder)) }
    try files.removeEmptyFolder(room.nextTree)
  }

  private func places() throws -> [String] { try places(in: room.nextTree) }

  /// The notes too.
  private func places(in tree: FilePath) throws -> [String] {
    func names(in folder: FilePath) throws -> [String] {
      try room.list(folder).compactMap { String(validating: $0, as: UTF8.self) }
    }
    return try names(in: tree).filter { !Room.folders.contains($0) }
      + Room.folders.flatMap { folder in
        try names(in: tree.appending(folder)).map { "\(folder)/\($0)" }
      }
  }
}
