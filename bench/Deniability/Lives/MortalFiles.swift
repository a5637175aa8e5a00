import CofferSystem
import Glibc
import Synchronization

/// The real file system, for a process that is killed at some step: from then on it changes nothing.
final class MortalFiles: FileLayer {
  private let disk = DiskFiles()
  private let stepsLeft: Atomic<Int>
  private let leak: Leak?
  private let calendar: Calendar

  /// - Parameter steps: How many changes it lives to make.
  init(steps: Int, leak: Leak?, calendar: Calendar) {
    stepsLeft = Atomic(steps)
    (self.leak, self.calendar) = (leak, calendar)
  }

  var hasDied: Bool { stepsLeft.load(ordering: .relaxed) < 0 }

  fileprivate func step<Result>(_ change: () throws -> Result) throws -> Result {
    guard stepsLeft.subtract(1, ordering: .relaxed).newValue >= 0 else {
      throw SystemError(code: EROFS, action: "write after the end of the process")
    }
    return try change()
  }

  /// An image in memory syncs at once. A disk takes a while, and that shows in the times that follow.
  fileprivate func sync<Result>(_ call: () throws -> Result) throws -> Result {
    let result = try step(call)
    try calendar.pass(.microseconds(Int.random(in: 1000...3000)))
    return result
  }

  // MARK: Looking

  func status(of path: FilePath, followingLinks: Bool) throws -> FileStatus? {
    try disk.status(of: path, followingLinks: followingLinks)
  }

  func resolve(_ path: FilePath) throws -> FilePath { try disk.resolve(path) }
  func list(_ folder: FilePath) throws -> [[UInt8]] { try disk.list(folder) }
  func open(_ path: FilePath) throws -> any ReadableFile { try disk.open(path) }

  func tryLock(_ folder: FilePath, exclusive: Bool) throws -> (any FileLock)? {
    try disk.tryLock(folder, exclusive: exclusive)
  }

  func freeSpace(at folder: FilePath) throws -> Int { try disk.freeSpace(at: folder) }

  func memory(ofFoldersAt folder: FilePath) throws -> FolderMemory {
    leak == .oldFolders || leak == .noSettling ? .unknown : try disk.memory(ofFoldersAt: folder)
  }

  // MARK: Changing

  func hold(_ path: FilePath, for use: FileUse) throws -> (any HeldFile)? {
    try disk.hold(path, for: use).map { MortalFile($0, of: self) }
  }

  func rename(_ old: FilePath, to new: FilePath) throws {
    try step { try disk.rename(old, to: new) }
  }
  func link(_ old: FilePath, as new: FilePath) throws { try step { try disk.link(old, as: new) } }
  func exchange(_ one: FilePath, _ other: FilePath) throws {
    try step { try disk.exchange(one, other) }
  }
  func expectManySyncs(at folder: FilePath) throws {
    try step { try disk.expectManySyncs(at: folder) }
  }
  func keepInPlace(_ folder: FilePath) throws { try step { try disk.keepInPlace(folder) } }

  func draft(_ path: FilePath) throws -> any DraftFile {
    try step { MortalDraft(try disk.draft(path), of: self) }
  }

  func outputDraft(_ path: FilePath) throws -> any DraftFile { try draft(path) }

  func removeAbandonedDrafts(in folder: FilePath) {
    try? step { disk.removeAbandonedDrafts(in: folder) }
  }

  func makeFolder(_ path: FilePath) throws -> Bool { try step { try disk.makeFolder(path) } }
  func remove(_ path: FilePath) throws { try step { try disk.remove(path) } }

  func removeEmptyFolder(_ path: FilePath) throws -> Bool {
    try step { try disk.removeEmptyFolder(path) }
  }

  func setTime(of path: FilePath, to time: Instant) throws {
    if leak == .noSettling || leak == .backupTimes,
      try disk.status(of: path, followingLinks: false)?.kind == .file
    {
      return
    }
    try step { try disk.setTime(of: path, to: time) }
  }

  func syncFolder(_ folder: FilePath) throws { try sync { try disk.syncFolder(folder) } }
  func syncVolume(of folder: FilePath) throws -> Bool {
    try sync { try disk.syncVolume(of: folder) }
  }
}

private final class MortalDraft: DraftFile {
  private let file: any DraftFile
  private let files: MortalFiles

  init(_ file: any DraftFile, of files: MortalFiles) { (self.file, self.files) = (file, files) }

  var path: FilePath { file.path }

  func bypassCache() { file.bypassCache() }
  func reopen() throws -> any ReadableFile { try file.reopen() }
  func touch(times: Int) { try? files.step { file.touch(times: times) } }
  func write(_ bytes: ArraySlice<UInt8>) throws { try files.step { try file.write(bytes) } }
  func finish(time: Instant?) throws { try files.step { try file.finish(time: time) } }
  func sync() throws { try files.sync(file.sync) }
  func name(replacing: Bool) throws { try files.step { try file.name(replacing: replacing) } }
}

private final class MortalFile: HeldFile {
  private let file: any HeldFile
  private let files: MortalFiles

  init(_ file: any HeldFile, of files: MortalFiles) { (self.file, self.files) = (file, files) }

  var sharesContent: Bool { file.sharesContent }
  var isCopiedOnWrite: Bool { file.isCopiedOnWrite }

  func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) throws -> Int {
    try file.read(into: &buffer, range, at: offset)
  }

  func status() throws -> FileStatus { try file.status() }
  func evict() { file.evict() }
  func bypassCache() { file.bypassCache() }
  func overwrite(_ bytes: ArraySlice<UInt8>) throws { try files.step { try file.overwrite(bytes) } }
  func finish(time: Instant?) throws { try files.step { try file.finish(time: time) } }
  func sync() throws { try files.sync(file.sync) }
}
