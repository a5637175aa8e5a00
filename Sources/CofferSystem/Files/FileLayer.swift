import Glibc

/// Every way in which Coffer touches files. ``DiskFiles`` is the real one; tests put in one that
/// fails, or loses power, at any step.
package protocol FileLayer: InPlaceFiles {
  /// What is at `path`, or nil if nothing is.
  func status(of path: FilePath, followingLinks: Bool) throws -> FileStatus?

  /// The path with every link and `..` resolved.
  func resolve(_ path: FilePath) throws -> FilePath

  /// The names in a folder, in no order.
  func list(_ folder: FilePath) throws -> [[UInt8]]

  /// Opens a regular file, leaving its access time alone.
  func open(_ path: FilePath) throws -> any ReadableFile

  /// Starts a file of mode 0600 that is to be `path`, and has no name until it is given it.
  func draft(_ path: FilePath) throws -> any DraftFile

  /// The same for a file that a person asked for, which may be plaintext: nothing stays of it even
  /// if this process is killed.
  func outputDraft(_ path: FilePath) throws -> any DraftFile

  /// Removes the drafts in a folder that nobody is writing, as a power cut leaves them. One that
  /// cannot be removed is another user's, and stays.
  func removeAbandonedDrafts(in folder: FilePath)

  /// Makes a folder of mode 0700. Returns false if something has that name already.
  @discardableResult
  func makeFolder(_ path: FilePath) throws -> Bool

  /// Removes a file. One that is already gone is no error.
  func remove(_ path: FilePath) throws

  /// Removes a folder if it is empty, and says whether it did.
  @discardableResult
  func removeEmptyFolder(_ path: FilePath) throws -> Bool

  /// Sets the modification and access times.
  func setTime(of path: FilePath, to time: Instant) throws

  /// Makes the names in a folder durable.
  func syncFolder(_ folder: FilePath) throws

  /// Makes everything on the folder's file system durable. Returns false, having done nothing,
  /// where that cannot be relied on.
  func syncVolume(of folder: FilePath) throws -> Bool

  /// Takes an advisory lock on a folder, or returns nil if it is held. It lasts as long as the
  /// result does, and never outlives the process.
  func tryLock(_ folder: FilePath, exclusive: Bool) throws -> (any FileLock)?
}

/// How many drafts to gather before they are published. Each holds a file open, a writer has two
/// batches under way, and one request can have several writers.
package var draftBatchSize: Int { max(1, min(sysconf(Int32(_SC_OPEN_MAX)) / 12, 128)) }

package protocol FileLock: AnyObject, Sendable {}

package protocol ReadableFile: AnyObject, Sendable {
  func status() throws -> FileStatus

  /// Fills `range` of `buffer` from `offset`. Returns the count, which is less only at the end.
  func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) throws -> Int

  /// Drops the file from the page cache, so that the next read comes from the disk, and keeps
  /// what is read from then on out of it.
  func evict()
}

/// A file being written. Dropped before it is named, it leaves nothing behind.
package protocol DraftFile: AnyObject, Sendable {
  var path: FilePath { get }

  /// Says how much will be written, and throws if its file system is known to hold no such file.
  func expect(size: Int) throws

  func write(_ bytes: ArraySlice<UInt8>) throws

  /// A hint that what is written from now on is bulk, which is faster kept out of the page cache
  /// and would only push other things out of it. Each write should then end at a multiple of 4 KiB.
  func bypassCache()

  /// Changes its times so often. Some file systems count that, as they count every change.
  func touch(times: Int)

  /// Ends writing: sets the file's times and starts it on its way to the disk.
  func finish(time: Instant?) throws

  /// Makes the content durable.
  func sync() throws

  /// What has been written, to be read back before the file is named.
  func reopen() throws -> any ReadableFile

  /// Gives the file its name. Unless `replacing`, a taken name is an error.
  func name(replacing: Bool) throws
}

extension DraftFile {
  /// A draft that knows of no limit takes any size.
  package func expect(size: Int) {}

  /// A draft whose changes nothing counts need not be touched.
  package func touch(times: Int) {}

  /// Ends writing, and says whether the times could be set. Only a file's owner may set them, and
  /// on a share every file may belong to another user.
  @discardableResult
  package func finish(timeIfAllowed time: Instant?) throws -> Bool {
    do {
      try finish(time: time)
      return true
    } catch let error as SystemError where error.isNotAllowed {
      try finish(time: nil)
      return false
    }
  }
}

package struct FileStatus: Equatable, Sendable {
  package enum Kind: Sendable { case file, folder, link, other }

  /// What tells one file from every other on this machine.
  package struct Identity: Hashable, Sendable {
    let device: UInt64
    let inode: UInt64

    package init(device: UInt64, inode: UInt64) {
      self.device = device
      self.inode = inode
    }
  }

  package let kind: Kind
  package let size: Int
  package let modified: Instant
  package let identity: Identity
  /// How many names it has.
  package let links: Int

  package init(kind: Kind, size: Int, modified: Instant, identity: Identity, links: Int = 1) {
    self.kind = kind
    self.size = size
    self.modified = modified
    self.identity = identity
    self.links = links
  }
}

extension FileLayer {
  package func exists(_ path: FilePath) throws -> Bool {
    try status(of: path, followingLinks: false) != nil
  }

  /// Makes a folder, and those above it, durably.
  package func makeFolders(_ path: FilePath) throws {
    if try status(of: path, followingLinks: true) == nil {
      if path.parent != path { try makeFolders(path.parent) }
      if try makeFolder(path) { return try syncFolder(path.parent) }
    }
    guard try status(of: path, followingLinks: true)?.kind == .folder else {
      throw SystemError(code: EEXIST, action: "make the folder \(path)")
    }
    // Whoever made it may have been stopped before the sync. Not so where we may not even look.
    do { try syncFolder(path.parent) } catch let error as SystemError
      where error.code == EACCES || error.code == EROFS
    {}
  }

  /// A small file's bytes, or nil if it has more than `limit`.
  package func read(_ path: FilePath, limit: Int) throws -> [UInt8]? {
    var bytes = [UInt8](repeating: 0, count: limit + 1)
    let count = try open(path).read(into: &bytes, bytes.indices, at: 0)
    bytes.removeLast(bytes.count - count)
    return count <= limit ? bytes : nil
  }

  /// Writes a file that appears whole or not at all, and is durable on return.
  package func write(
    _ bytes: [UInt8], to path: FilePath, time: Instant? = nil, replacing: Bool = false
  ) throws {
    let file = try draft(path)
    try file.write(bytes[...])
    try file.finish(time: time)
    try publish([file], replacing: replacing)
  }

  /// Syncs finished drafts, names them, and makes the names durable, in that order. So no name
  /// ever leads to part of a file, even after a power cut.
  ///
  /// - Parameter failed: Takes the error of a draft that cannot be named, so that the rest still
  ///   are. By default the error is thrown.
  package func publish(
    _ drafts: [any DraftFile], replacing: Bool = false,
    failed: (any DraftFile, any Error) throws -> Void = { throw $1 }
  ) throws {
    guard let first = drafts.first else { return }
    // One sync of the volume beats many of files, but it also waits for other programs' writes.
    let volume = first.path.parent
    let inBulk = try drafts.count > 16 && onOneVolume(drafts) && syncVolume(of: volume)
    if !inBulk { for draft in drafts { try draft.sync() } }
    for draft in drafts {
      do { try draft.name(replacing: replacing) } catch { try failed(draft, error) }
    }
    if try inBulk && syncVolume(of: volume) { return }
    // Naming a file changes its link count, which is in its inode and not in its folder.
    for draft in drafts { try draft.sync() }
    for folder in Set(drafts.map(\.path.parent)) { try syncFolder(folder) }
  }

  private func onOneVolume(_ drafts: [any DraftFile]) throws -> Bool {
    let folders = Set(drafts.map(\.path.parent))
    return try Set(folders.map { try status(of: $0, followingLinks: true)?.identity.device }).count
      == 1
  }
}
