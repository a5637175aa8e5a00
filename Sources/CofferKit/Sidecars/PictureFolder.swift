import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// The pictures and films in one folder of the vault, and what may be their sidecars.
struct PictureFolder: Sendable {
  struct File: Sendable {
    /// What it is called in this folder.
    let name: Name
    /// An album's copy has that of the picture in another folder.
    var entry: Entry
    var protection: Protection

    /// Whether it was first stored at that time or later.
    func isStored(since time: Instant) throws -> Bool {
      try entry.record.firstChanged.map { $0.seconds >= time.seconds } ?? false
    }
  }

  let path: ItemPath
  /// The key of the locked folder that it is in.
  let lock: Identifier?
  /// Each in the order of the names.
  var pictures: [File] = []
  private(set) var json: [File] = []
  private(set) var xmp: [File] = []
  private(set) var trashed: [Name: [File]] = [:]

  init(at path: ItemPath, in tree: Tree) {
    let folders = tree.folders(at: path)
    (self.path, lock) = (path, folders.first.flatMap { tree.keys(inside: $0).first })
    let files = tree.children(of: folders).filter { $0.type == .file }
    for entry in files.sorted(by: { ($0.title, $0.id) < ($1.title, $1.id) }) {
      let file = File(name: entry.title, entry: entry, protection: tree.guarding(entry))
      if !tree.isLive(entry) {
        trashed[file.name, default: []].append(file)
      } else if FileName.hasEnding(file.name, "json") {
        json.append(file)
      } else if FileName.hasEnding(file.name, "xmp") {
        xmp.append(file)
      } else if entry.shot != nil || TakeoutNames.isPicture(file.name) {
        pictures.append(file)
      }
    }
  }

  var title: Name { path.names.last ?? "" }

  /// Whether any name says that it is one of a Takeout's.
  var hasTakeoutNames: Bool {
    TakeoutNames.isYearFolder(title)
      || json.contains { TakeoutNames.isSidecar($0.name) || TakeoutNames.isAlbumFile($0.name) }
  }
}

extension Tree {
  /// An entry's protection, with the lock of the folder that it is in.
  func guarding(_ entry: Entry) -> Protection {
    var protection = protection(of: entry.id)
    protection.lock = keys(inside: parent(of: entry)).first ?? protection.lock
    return protection
  }

  /// Whether a file that may be a sidecar is directly in one of some folders.
  func hasSidecars(in folders: [Identifier]) -> Bool {
    children(of: folders).contains {
      FileName.hasEnding($0.title, "json") || FileName.hasEnding($0.title, "xmp")
    }
  }
}

extension Protection {
  /// Whether it takes every key that `other` does. What fades on one day is under one key.
  func isAsStrong(as other: Protection) -> Bool {
    if other.lock != nil && lock != other.lock { return false }
    if other.side == .local && side != .local { return false }
    guard let limit = other.fade?.deadline else { return true }
    guard let deadline = fade?.deadline else { return false }
    return deadline.seconds / 86_400 <= limit.seconds / 86_400
  }

  func isAlike(_ other: Protection) -> Bool { isAsStrong(as: other) && other.isAsStrong(as: self) }
}

extension Vault {
  func content(of file: PictureFolder.File) throws -> StoredFile {
    try storage.open(file.entry).file(attachment: nil, at: ItemPath(names: [file.name]))
  }
}
