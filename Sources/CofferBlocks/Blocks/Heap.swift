import CofferCrypto
import CofferSystem

/// The blocks of a store: files of one size, whose content never changes while they have their
/// names. Each is in the ``Room``, or *outside* it, in one of the 256 folders of `blocks`.
package struct Heap: Sendable {
  package static let fixedTime = Room.fixedTime
  package static let folderName = "blocks"

  package let files: any FileLayer
  package let store: FilePath
  package let geometry: Geometry
  package let root: FilePath
  package let spares: Spares
  package private(set) var placement: Placement
  /// Blocks that are read from elsewhere than under their names.
  var overlay: [BlockName: any ReadableFile] = [:]

  package init(
    in store: FilePath, geometry: Geometry, files: any FileLayer,
    placement: Placement = Placement(.outside)
  ) {
    (self.files, self.store, self.geometry, self.placement) = (files, store, geometry, placement)
    root = store.appending(Self.folderName)
    spares = Spares(of: Room(in: store, blockSize: geometry.blockSize, files: files))
  }

  package var room: Room { spares.room }

  /// The same heap, with another place for new blocks.
  package func placed(_ rule: Placement.Rule) -> Heap {
    var heap = self
    heap.placement = Placement(rule)
    return heap
  }

  /// The most that a slot or a root can hold.
  package var messageLimit: Int { geometry.capacity - 8 }

  /// ``path(of:)`` from the top of the store.
  package func pathInStore(of name: BlockName) -> String {
    path(of: name) == outsidePath(of: name) ? name.path : name.pathInRoom
  }

  /// Where a block's file is, or else would be outside.
  package func path(of name: BlockName) -> FilePath {
    (try? !isOutside(name) && isInRoom(name)) == true ? roomPath(of: name) : outsidePath(of: name)
  }

  func outsidePath(of name: BlockName) -> FilePath {
    path(ofFolder: name.folder).appending(name.description)
  }

  func roomPath(of name: BlockName) -> FilePath { room.tree.appending(name.placeInRoom) }

  func path(ofFolder number: UInt8) -> FilePath { root.appending([number].hex) }

  /// Makes all the folders, so that which of them exist says nothing.
  package func makeFolders() throws {
    try files.makeFolder(root)
    for number in UInt8.min ... .max { try files.makeFolder(path(ofFolder: number)) }
    try files.syncFolder(root)
    try files.syncFolder(store)
  }

  // MARK: Finding

  /// The blocks of some folders, by default of all. Files with other names are passed over.
  package func names(in folders: [UInt8] = Array(.min ... .max)) throws -> [BlockName] {
    let (outside, inside) = (try namesOutside(in: folders), try entriesInRoom(of: folders))
    return inside.isEmpty
      ? outside : outside + Set(inside.compactMap(BlockName.init(fileName:))).subtracting(outside)
  }

  package func namesOutside(in folders: [UInt8] = Array(.min ... .max)) throws -> [BlockName] {
    try folders.flatMap { number in
      try entries(in: number).compactMap(BlockName.init(fileName:)).filter { $0.folder == number }
    }
  }

  /// The slots or the roots that `keys` own.
  package func find(_ kind: BlockKind, of keys: BlockKeys) throws -> [Block] {
    try names(in: keys.folders(for: kind)).sorted().compactMap { keys.recognize($0, as: [kind]) }
  }

  package func contains(_ name: BlockName) throws -> Bool { try isOutside(name) || isInRoom(name) }

  package func isOutside(_ name: BlockName) throws -> Bool {
    try files.exists(outsidePath(of: name))
  }

  package func isInRoom(_ name: BlockName) throws -> Bool {
    try room.status(at: name.placeInRoom) != nil
  }

  /// Throws ``BlockDamage`` unless the block is there and has the right size.
  package func checkSize(of name: BlockName) throws {
    let status = try BlockDamage.watching(name) {
      try files.status(of: outsidePath(of: name), followingLinks: true)
        ?? room.status(at: name.placeInRoom)
    }
    guard let status else { throw BlockDamage(name, .missing) }
    guard status.size == geometry.blockSize else { throw BlockDamage(name, .wrongSize) }
  }

  /// Many tools leave out empty folders when they copy, so a missing one counts as empty.
  func entries(in number: UInt8) throws -> [[UInt8]] {
    do { return try files.list(path(ofFolder: number)) } catch let error as SystemError
      where error.isMissing
    {
      return []
    }
  }

  /// The room's files whose names begin as those of some folders do.
  func entriesInRoom(of folders: [UInt8]) throws -> [[UInt8]] {
    try Dictionary(grouping: folders.map { [$0].hex }) { String($0.prefix(1)) }
      .flatMap { shard, starts in
        let seconds = starts.compactMap(\.utf8.last)
        return try room.names(in: shard).filter { $0.count > 1 && seconds.contains($0[1]) }
      }
  }

  // MARK: Writing

  /// Writes a block's bytes to a file that does not have its name until it is published.
  ///
  /// - Parameter isVital: Whether it is a slot or a root, for which the last spares are kept.
  func draft(_ name: BlockName, bytes: [UInt8], isBulk: Bool = false, isVital: Bool = false) throws
    -> any DraftFile
  {
    let inRoom =
      placement.isInRoom
      ? try RoomDraft(name.description, from: spares, isVital: isVital, mayGrow: placement.mayGrow)
      : nil
    let file: any DraftFile = try inRoom ?? draftOutside(name)
    if isBulk { file.bypassCache() }
    try file.write(bytes[...])
    try file.finish(time: Self.fixedTime)
    return file
  }

  private func draftOutside(_ name: BlockName) throws -> BlockDraft {
    do { return BlockDraft(try files.draft(outsidePath(of: name)), in: self) } catch let error
      as SystemError where error.isMissing
    {
      try files.makeFolder(path(ofFolder: name.folder))
      try files.syncFolder(root)
      return BlockDraft(try files.draft(outsidePath(of: name)), in: self)
    }
  }

  /// Makes drafts durable, and only then gives them their names.
  func publish(_ drafts: [any DraftFile], replacing: Bool = false) throws {
    try settleFolders()
    try room.publish(drafts.compactMap { $0 as? RoomDraft })
    try files.publish(drafts.filter { !($0 is RoomDraft) }, replacing: replacing)
  }

  /// Makes durable any folder that was made since the time of the `blocks` folder was last put
  /// back, perhaps by a process that was then killed.
  private func settleFolders() throws {
    guard try files.status(of: root, followingLinks: true)?.modified != Self.fixedTime else {
      return
    }
    try files.syncFolder(root)
    resetTime(of: root)
  }

  /// Durably writes one message, a slot or a root, as each of `copies`.
  package func write(_ message: [UInt8], as copies: [Block]) throws {
    try publish(
      copies.map {
        try draft($0.name, bytes: geometry.seal(message: message, as: $0), isVital: true)
      })
    placement.noteCommit()
  }

  // MARK: Removing

  /// Removes blocks, in order. The caller has recognised them as its own.
  package func remove(_ names: [BlockName], durably: Bool) throws {
    try removeOutside(names, durably: durably)
    try retireInRoom(names, durably: durably)
  }

  /// With `durably` it also scrubs all that was retired earlier, which may hold what is now erased.
  func retireInRoom(_ names: [BlockName], durably: Bool) throws {
    try spares.retire(names.map(\.description))
    guard durably, !names.isEmpty, try !room.names(in: Room.used).isEmpty else { return }
    try room.sync(names.map(\.shard))
    try spares.scrub(evenClaimed: false)
  }

  func removeOutside(_ names: [BlockName], durably: Bool) throws {
    let folders = Set(names.map(\.folder)).map(path(ofFolder:))
    // The folder of a block that was never outside must not get a new change time.
    for name in names where try isOutside(name) {
      try files.remove(outsidePath(of: name))
      resetTime(of: path(ofFolder: name.folder))
    }
    guard durably, try !(folders.count > 16 && files.syncVolume(of: root)) else { return }
    for folder in folders where try files.exists(folder) { try files.syncFolder(folder) }
  }

  /// Removes the drafts that a crash leaves on a file system without unnamed files. The caller
  /// holds the blocks lock exclusively and the catalog lock, so none is being written.
  package func sweepDrafts(in folders: [UInt8] = Array(.min ... .max)) throws {
    for number in folders {
      for name in try entries(in: number) where name.starts(with: draftPrefix.utf8) {
        try files.remove(path(ofFolder: number).appending(name))
        resetTime(of: path(ofFolder: number))
      }
    }
  }

  // MARK: Times

  /// Puts back the time of any folder that a crash left showing when it was last written to.
  package func resetTimes() {
    try? settleFolders()
    let folders = [store] + (UInt8.min ... .max).map(path(ofFolder:))
    for folder in folders
    where (try? files.status(of: folder, followingLinks: true))?.modified != Self.fixedTime {
      resetTime(of: folder)
    }
  }

  /// Gives every folder a new change time, the empty ones too, in random order.
  func touchFolders() {
    for number in (UInt8.min ... .max).shuffled() { resetTime(of: path(ofFolder: number)) }
    for folder in [root, store] { resetTime(of: folder) }
    _ = try? files.syncVolume(of: root)
  }

  /// No failure here is worth failing a write for: nothing is lost, and the next unlock retries.
  func resetTime(of folder: FilePath) { try? files.setTime(of: folder, to: Self.fixedTime) }
}
