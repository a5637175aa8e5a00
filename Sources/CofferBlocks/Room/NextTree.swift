import CofferSystem

/// A second set of folders for the room's files. A folder remembers the order in which its names
/// came, and how many it has had; a new one does not. Its user is the one who is settling.
struct NextTree {
  let room: Room
  /// No tree is emptied until they have left it.
  var visitors: Visitors?

  private var files: any FileLayer { room.files }

  /// Puts new folders in place of the room's, and renews every file's times. No block is
  /// ever absent from its name, and nobody waits but for the few calls that move the trees.
  ///
  /// - Parameter isWorn: Whether the folders get ``Wear``.
  /// - Returns: False, with the room as it was, if it has been changed meanwhile.
  func renew(isWorn: Bool) throws -> Bool {
    let activity = visitors?.watch(room.tree)
    let exchanged = Result {
      let linked = Set(try build(isWorn: isWorn))
      return try exchange() ? linked : nil
    }
    guard let linked = try? exchanged.get() else {
      try clear()
      return try exchanged.get() != nil
    }
    let isEntered = try setAside()
    try visitors?.waitUntilGone(from: room.oldTree, isEntered: isEntered, earlier: activity)
    // Another program, such as one that restores a backup, knows nothing of the lock.
    for place in try places(in: room.oldTree) where !linked.contains(place) {
      try room.changing {
        try files.rename(room.oldTree.appending(place), to: room.tree.appending(place))
      }
    }
    try remove(room.oldTree)
    return true
  }

  /// Gives each file a second name, in random order, and returns their places.
  @discardableResult
  func build(isWorn: Bool = false) throws -> [String] {
    for folder in [room.nextTree] + Room.folders.shuffled().map(room.nextTree.appending) {
      try files.makeFolder(folder)
      try files.keepInPlace(folder)
    }
    let places = try places(in: room.tree)
    let wear = isWorn ? Wear(in: room, beside: places) : nil
    let linked = try (places + (wear?.gaps ?? [])).shuffled().filter { place in
      try wear?.holdGap(at: place) != true && link(place)
    }
    try wear?.finish(among: linked)
    return linked
  }

  /// Removes the trees that are not the room's.
  func clear() throws {
    for tree in [room.oldTree, room.nextTree] where try files.exists(tree) {
      // It may be the one that was in use a moment ago.
      try files.syncFolder(room.top)
      try visitors?.waitUntilGone(from: tree)
      try remove(tree)
    }
    if try room.isRaised(.visited) { try room.lower(.visited) }
  }

  private func remove(_ tree: FilePath) throws {
    for place in try places(in: tree).shuffled() { try files.remove(tree.appending(place)) }
    // bsdtar gives up on everything if a folder goes from under it.
    try visitors?.waitUntilGone(from: tree)
    for folder in Room.folders { try files.removeEmptyFolder(tree.appending(folder)) }
    try files.removeEmptyFolder(tree)
  }

  private func link(_ place: String) throws -> Bool {
    do {
      try files.link(room.tree.appending(place), as: room.nextTree.appending(place))
      // Or the files that were overwritten since a backup read them all would stand out.
      room.resetTime(of: room.nextTree.appending(place))
      return true
    } catch let error as SystemError where error.isMissing {
      return false
    }
  }

  private func exchange() throws -> Bool {
    let next = room.nextTree
    let folders = Room.folders.map(next.appending) + [next, next.parent]
    for folder in folders { room.resetTime(of: folder) }
    try files.expectManySyncs(at: room.top)
    for folder in folders + [room.top] { try files.syncFolder(folder) }
    return try room.holding(exclusively: true) {
      guard try !room.isChanged else { return false }
      try files.exchange(next.parent, room.tree.parent)
      room.resetTime(of: room.top)
      return true
    }
  }

  /// Takes the old tree out of the folder that has held it, and removes that one. A program that
  /// has gone down through it keeps it open, and only once it is removed does that show.
  ///
  /// - Returns: A function that says whether one still does.
  private func setAside() throws -> () -> Bool {
    try files.syncFolder(room.top)
    let holder = room.nextTree.parent
    return try room.holding(exclusively: true) {
      let wasChanged = try room.isChanged
      defer { if !wasChanged { room.resetTime(of: room.top) } }
      try files.rename(room.nextTree, to: room.oldTree)
      let isOpen = try files.removeAndWatch(holder)
      try files.makeFolder(holder)
      return isOpen
    }
  }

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
