import CofferSystem

/// Moving blocks into the room and out of it. The caller holds both locks exclusively.
extension Heap {
  /// Copies blocks into spares, reads the copies back, and only then removes the originals.
  package func moveIntoRoom(_ names: [BlockName]) throws {
    let names = try names.filter(isOutside)
    try publish(names.map { try provenCopy(of: $0, .room) }, replacing: true)
    try removeOutside(names, durably: true)
  }

  /// - Parameter shrinking: Whether their files leave the room with them, so that nothing is copied.
  package func moveOutOfRoom(_ names: [BlockName], shrinking: Bool) throws {
    let names = try names.filter(isInRoom)
    // One that is in both places was being moved when the power went.
    guard shrinking, try !names.contains(where: isOutside) else {
      try publish(names.map { try provenCopy(of: $0, .outside) }, replacing: true)
      return try retireInRoom(names, durably: true)
    }
    let folders = Set(names.map(\.folder)).map(path(ofFolder:))
    try room.makeFolders()
    for folder in folders { try files.makeFolders(folder) }
    for name in names {
      try room.changing { try files.rename(roomPath(of: name), to: outsidePath(of: name)) }
      resetTime(of: path(ofFolder: name.folder))
    }
    for folder in folders { try files.syncFolder(folder) }
    try room.sync(names.map(\.shard))
  }

  /// Makes every block the room's, files and all, as nobody can tell whose they are.
  package func gatherInRoom(but kept: Set<BlockName>) throws {
    try room.noteUnmixed()
    for name in try namesOutside() where !kept.contains(name) {
      try room.changing { try files.rename(outsidePath(of: name), to: roomPath(of: name)) }
    }
    try room.sync(Room.shards)
    // A power cut can leave a file under both names, and renaming it then does nothing.
    try removeOutside(namesOutside().filter(isInRoom), durably: false)
    try sweepDrafts()
    try renewEmptyFolders()
  }

  /// A folder shows how many names it has had, and when the last one left.
  package func renewEmptyFolders() throws {
    let folders = (UInt8.min ... .max).map(path(ofFolder:))
    for folder in folders.shuffled() where try !files.removeEmptyFolder(folder) {
      if try files.exists(folder) { try files.syncFolder(folder) }
    }
    try makeFolders()
    touchFolders()
  }

  private func provenCopy(of name: BlockName, _ rule: Placement.Rule) throws -> any DraftFile {
    let bytes = try bytes(of: name)
    let draft = try placed(rule).draft(name, bytes: bytes, isBulk: true)
    try draft.sync()
    let (file, size) = (try draft.reopen(), bytes.count)
    file.evict()
    var again = [UInt8](repeating: 0, count: size)
    guard try file.read(into: &again, again.indices, at: 0) == size,
      again[...].compare(bytes[...]) == 0
    else { throw Mixing.BadCopy(path: draft.path) }
    return draft
  }
}
