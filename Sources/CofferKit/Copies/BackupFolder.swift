import CofferDevice
import CofferSync
import CofferSystem

/// The folder of automatic backups, with enough of how it was last seen to tell it from the empty
/// mount point that an unplugged disk leaves under the same path.
struct BackupFolder: Equatable, Sendable {
  let path: FilePath
  private let mountPoint: FilePath
  private let inode: UInt64

  /// Whether it holds that very archive, and no other file under its name.
  func holds(_ archive: BackupPlan.Archive, in files: any FileLayer) -> Bool {
    let file = path.appending(archive.name)
    return (try? files.status(of: file, followingLinks: false))?.kind == .file
      && (try? ArchiveCover(at: file, in: files)).map { ByteString($0.salt) } == archive.salt
  }

  /// The folder as it is now. Nil if it, or its disk, is not there.
  ///
  /// - Parameter archives: Those that were written to it.
  func found(with archives: [BackupPlan.Archive], by store: Store) throws -> BackupFolder? {
    let (files, disks) = (store.files, Disks(files: store.files))
    guard let now = try BackupFolder(at: path, in: files), now.depth >= depth else { return nil }
    if now == self || archives.contains(where: { holds($0, in: files) }) { return now }
    // It has been emptied, or is another disk. Either will do, unless it is one of the system's.
    return try now.mountPoint == "/" || disks.areOne(path, store.folder) ? nil : now
  }

  private var depth: Int { mountPoint.bytes.split(separator: .slash).count }
}

extension BackupFolder {
  /// Takes the folder that a person has named, and makes it if need be. The folders above it are not
  /// made, as they may stand for a disk that is not mounted.
  init(choosing named: FilePath, for store: Store) throws {
    let files = store.files
    let absolute = try named.absolute()
    let parts = absolute.bytes.split(separator: .slash).filter { !$0.elementsEqual(".".utf8) }
    let path = FilePath(bytes: [.slash] + parts.joined(separator: [.slash]))
    guard !named.bytes.isEmpty, path.bytes.count <= 1024 else {
      throw CofferError(.invalid, "Name a folder for the backups, in at most 1,024 bytes.")
    }
    guard try files.status(of: path.parent, followingLinks: true)?.kind == .folder else {
      throw CofferError(.notFound, "There is no folder \(path.parent). Mount its disk, or make it.")
    }
    let real = try (try? files.resolve(path)) ?? files.resolve(path.parent).appending(path.name)
    guard
      try !real.appending("").bytes.starts(with: files.resolve(store.folder).appending("").bytes)
    else {
      throw CofferError(
        .invalid, "\(path) is the store itself, or inside it. Choose another folder.")
    }
    if let point = Disks(files: files).emptyMountPoint(above: real) {
      throw CofferError(
        .notFound, "The disk that belongs at \(point) is not mounted. Mount it first.")
    }
    if try !files.exists(path) { try files.makeFolders(path) }
    guard let folder = try BackupFolder(at: path, in: files) else {
      throw CofferError(.conflict, "\(path) is not a folder. Choose one.")
    }
    self = folder
  }

  private init?(at path: FilePath, in files: any FileLayer) throws {
    guard let status = try files.status(of: path, followingLinks: true), status.kind == .folder
    else { return nil }
    self.init(
      path: path, mountPoint: try Disks(files: files).mountPoint(of: path),
      inode: status.identity.number)
  }
}

extension BackupFolder: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(path: try reader.value(), mountPoint: try reader.value(), inode: try reader.word())
  }

  func write(to writer: inout ByteWriter) {
    writer.values(path, mountPoint)
    writer.word(inode)
  }
}
