import CofferCrypto
import CofferSystem

/// Files of a block's size that were born together, and are overwritten in place from then on. So
/// the file system cannot tell those that a vault has taken from filler.
///
/// This type has the room's layout and its lock. "The room" in docs/format.md has the rules.
package struct Room: Sendable {
  /// The modification and access time of everything in a store: the start of 2000.
  package static let fixedTime = Instant(seconds: 946_684_800)
  package static let folderName = "room"
  /// Of ``tree``, from the top of a store.
  package static let treePath = "room/now/blocks"

  /// Another process has held the room's lock for a minute.
  struct Busy: Error, CustomStringConvertible {
    let description = "Another program is stuck while it uses the store. End it, then try again."
  }

  static let shards = "0123456789abcdef".map(String.init)
  static let (spare, used) = ("spare", "used")
  static let folders = shards + [spare, used]

  package let files: any FileLayer
  package let blockSize: Int
  package let top: FilePath

  package init(in store: FilePath, blockSize: Int, files: any FileLayer) {
    (self.files, self.blockSize) = (files, blockSize)
    top = store.appending(Self.folderName)
  }

  /// Holds the room's files. Settling puts another folder in place of the one above it.
  package var tree: FilePath { top.parent.appending(Self.treePath) }
  /// Where the next is built. All three lie equally deep, for a program that leaves one by `..`.
  var nextTree: FilePath { top.appending("next/blocks") }
  /// Where the last is emptied.
  var oldTree: FilePath { workshop.appending("blocks") }
  /// Whoever is settling holds its lock. It is empty at rest.
  var workshop: FilePath { top.appending("work") }

  /// From the top of the tree, for a block's name in hex.
  package static func place(of name: String) -> String { "\(name.prefix(1))/\(name)" }

  /// For a file that is no block.
  static func randomName() -> String { Random.bytes(8).hex }

  /// Makes those that are missing, as many tools leave out empty folders when they copy.
  package func makeFolders() throws {
    var isMade = false
    let above = [top, workshop, nextTree.parent, tree.parent, tree]
    for folder in above + Self.folders.map(tree.appending) where try !files.exists(folder) {
      try files.makeFolder(folder)
      try files.keepInPlace(folder)
      isMade = true
    }
    guard isMade else { return }
    resetTime(of: top.parent)
    for folder in [tree, tree.parent, top, top.parent] { try files.syncFolder(folder) }
  }

  // MARK: Looking

  /// The names in one folder of the tree.
  package func names(in folder: String) throws -> [[UInt8]] {
    try whileInPlace { try listWithoutDrafts(folder) } ?? []
  }

  /// The files of all blocks, filler included.
  package func blockNames() throws -> [[UInt8]] { try Self.shards.flatMap(names) }

  /// The spares, and those that are about to be.
  package func countFree() throws -> Int {
    try names(in: Self.spare).count + names(in: Self.used).count
  }

  /// Whether it has no more files than that. It does not list all of a large room.
  func hasAtMost(_ count: Int) throws -> Bool {
    try whileInPlace {
      var left = count
      for folder in Self.folders where left >= 0 { left -= try listWithoutDrafts(folder).count }
      return left >= 0
    } ?? true
  }

  /// In bytes.
  func largestFolderSize() throws -> Int {
    try whileInPlace {
      try Self.folders.compactMap {
        try files.status(of: tree.appending($0), followingLinks: true)?.size
      }.max() ?? 0
    } ?? 0
  }

  /// The place of each file in the tree's folders.
  func places() throws -> [String] {
    try whileInPlace {
      try Self.folders.flatMap { folder in
        try listWithoutDrafts(folder).compactMap { String(validating: $0, as: UTF8.self) }
          .map { "\(folder)/\($0)" }
      }
    } ?? []
  }

  package func status(at place: String) throws -> FileStatus? {
    try whileInPlace { try files.status(of: tree.appending(place), followingLinks: true) } ?? nil
  }

  /// Opens a file, which is not overwritten for as long as the result lasts. Nil if it is not there.
  package func open(_ place: String) throws -> (any HeldFile)? {
    for _ in 0..<60_000 {
      do {
        guard let found = try whileInPlace({ try hold(place, for: .reading) }) else { return nil }
        if let found { return found }
      } catch let error as SystemError where error.isMissing {
        return nil
      }
      pause(for: .milliseconds(1))
    }
    throw Busy()
  }

  /// Nil if the file is in other hands, or lost its name before it was held.
  func hold(_ place: String, for use: FileUse) throws -> (any HeldFile)? {
    let path = tree.appending(place)
    guard let file = try files.hold(path, for: use) else { return nil }
    return try files.status(of: path, followingLinks: true)?.identity == file.status().identity
      ? file : nil
  }

  func list(_ folder: FilePath) throws -> [[UInt8]] {
    do { return try files.list(folder) } catch let error as SystemError where error.isMissing {
      return []
    }
  }

  private func listWithoutDrafts(_ folder: String) throws -> [[UInt8]] {
    try list(tree.appending(folder)).filter { !$0.starts(with: draftPrefix.utf8) }
  }

  // MARK: Changing

  /// Runs `body`, which changes names in the tree. A tree that is being built is then of no use.
  func changing<Result>(exclusively: Bool = false, _ body: () throws -> Result) throws -> Result {
    try holding(exclusively: exclusively) {
      try noteChange()
      return try body()
    }
  }

  /// Makes durable the names in some folders of the tree, and that it is this tree.
  func sync(_ folders: some Sequence<String>) throws {
    for folder in Set(folders) { try files.syncFolder(tree.appending(folder)) }
    try files.syncFolder(top)
  }

  /// No failure here is worth failing for: nothing is lost, and settling does it again.
  func resetTime(of path: FilePath) { try? files.setTime(of: path, to: Self.fixedTime) }

  /// Linux dates files by a clock that lags by up to a tick, unless a file has just been changed,
  /// looked at and changed again, as in a commit. This has it be exact after any use.
  package func wakeClock() {
    for _ in 0..<2 {
      _ = try? files.exists(workshop)
      resetTime(of: workshop)
    }
  }

  /// The room's lock is held only for a few calls, and never while waiting for the disk.
  func holding<Result>(exclusively: Bool, _ body: () throws -> Result) throws -> Result {
    try withExtendedLifetime(lock(exclusively: exclusively), body)
  }

  /// Runs `body` while the tree cannot be replaced. Nil if the store has no room.
  private func whileInPlace<Result>(_ body: () throws -> Result) throws -> Result? {
    let held: any FileLock
    do { held = try lock(exclusively: false) } catch let error as SystemError where error.isMissing
    {
      return nil
    }
    return try withExtendedLifetime(held, body)
  }

  private func lock(exclusively: Bool) throws -> any FileLock {
    for _ in 0..<60_000 {
      if let held = try files.tryLock(top, exclusive: exclusively) { return held }
      pause(for: .milliseconds(1))
    }
    throw Busy()
  }
}
