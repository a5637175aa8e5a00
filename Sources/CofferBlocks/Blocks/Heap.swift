import CofferCrypto
import CofferSystem

/// The `blocks` folder of a store: write-once files of one size, spread over 256 folders.
package struct Heap: Sendable {
  /// The modification and access time of everything in a store: the start of 2000.
  package static let fixedTime = Instant(seconds: 946_684_800)
  package static let folderName = "blocks"

  package let files: any FileLayer
  package let store: FilePath
  package let geometry: Geometry
  package let root: FilePath
  /// Blocks that are read from elsewhere than under their names.
  var overlay: [BlockName: any ReadableFile] = [:]

  package init(in store: FilePath, geometry: Geometry, files: any FileLayer) {
    self.files = files
    self.store = store
    self.geometry = geometry
    root = store.appending(Self.folderName)
  }

  /// The most that a slot or a root can hold.
  package var messageLimit: Int { geometry.capacity - 8 }

  package func path(of name: BlockName) -> FilePath {
    path(ofFolder: name.folder).appending(name.description)
  }

  func path(ofFolder number: UInt8) -> FilePath { root.appending([number].hex) }

  /// Makes all the folders, so that which of them exist says nothing.
  package func makeFolders() throws {
    try files.makeFolder(root)
    for number in UInt8.min ... .max { try files.makeFolder(path(ofFolder: number)) }
    try files.syncFolder(root)
    try files.syncFolder(store)
  }

  // MARK: Finding

  /// The blocks in some folders, by default in all. Files with other names are passed over.
  package func names(in folders: [UInt8] = Array(.min ... .max)) throws -> [BlockName] {
    try folders.flatMap { number in
      try entries(in: number).compactMap(BlockName.init(fileName:)).filter { $0.folder == number }
    }
  }

  /// The slots or the roots that `keys` own.
  package func find(_ kind: BlockKind, of keys: BlockKeys) throws -> [Block] {
    try names(in: keys.folders(for: kind)).sorted().compactMap { keys.recognize($0, as: [kind]) }
  }

  package func contains(_ name: BlockName) throws -> Bool { try files.exists(path(of: name)) }

  /// Throws ``BlockDamage`` unless the block is there and has the right size.
  package func checkSize(of name: BlockName) throws {
    let status = try BlockDamage.watching(name) {
      try files.status(of: path(of: name), followingLinks: true)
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

  // MARK: Writing

  /// Writes a block's bytes to a file that has no name until it is published.
  func draft(_ name: BlockName, bytes: [UInt8], isBulk: Bool = false) throws -> any DraftFile {
    let file: any DraftFile
    do { file = try files.draft(path(of: name)) } catch let error as SystemError
      where error.isMissing
    {
      try files.makeFolder(path(ofFolder: name.folder))
      try files.syncFolder(root)
      file = try files.draft(path(of: name))
    }
    if isBulk { file.bypassCache() }
    try file.write(bytes[...])
    try file.finish(time: Self.fixedTime)
    return BlockDraft(file, in: self)
  }

  /// Makes drafts durable, and only then gives them their names.
  func publish(_ drafts: [any DraftFile], replacing: Bool = false) throws {
    try settleFolders()
    try files.publish(drafts, replacing: replacing)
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
    try publish(copies.map { try draft($0.name, bytes: geometry.seal(message: message, as: $0)) })
  }

  // MARK: Removing

  /// Removes blocks, in order. The caller has recognised them as its own.
  package func remove(_ names: [BlockName], durably: Bool) throws {
    let folders = Set(names.map(\.folder)).map(path(ofFolder:))
    for name in names {
      try files.remove(path(of: name))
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
