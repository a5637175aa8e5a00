import CofferBlocks
import CofferModel
import CofferSystem

/// A remote that is a folder: on a disk of its own, or carried by a file-sync tool.
package struct FolderFiles: RemoteFiles {
  private let top: FilePath
  private let files: any FileLayer

  package init(_ top: FilePath, files: any FileLayer) { (self.top, self.files) = (top, files) }

  package var name: String { top.description }

  /// The folders above it are not made, as they may stand for a disk that is not mounted.
  package func prepare() throws {
    guard try files.status(of: top.parent, followingLinks: true)?.kind == .folder else {
      throw CofferError(.notFound, "There is no folder \(top.parent). Mount its disk, or make it.")
    }
    try files.makeFolders(top)
  }

  package func list() throws -> [RemoteFile] {
    let folders = try names(in: Heap.folderName).filter { $0.utf8.count == 2 }
    return try listTop()
      + folders.map { "\(Heap.folderName)/\($0)/" }.flatMap { folder in
        try find(names(in: folder).map { folder + $0 })
      }
  }

  package func listTop() throws -> [RemoteFile] { try find(names(in: "")) }

  package func find(_ paths: [String]) throws -> [RemoteFile] {
    try paths.compactMap { path in
      try files.status(of: top.appending(path), followingLinks: false).flatMap {
        $0.kind == .file ? RemoteFile(path: path, size: $0.size) : nil
      }
    }
  }

  package func get(_ wanted: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    for file in wanted {
      let bytes: [UInt8]?
      do { bytes = try files.read(top.appending(file.path), limit: file.size) } catch let error
        as SystemError where error.isDamage
      {
        continue
      }
      if let bytes { try take(file, bytes) }
    }
  }

  package func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws {
    let targets = paths.map(top.appending)
    try makeFolders(Set(targets.map(\.parent)).subtracting([top]))
    var drafts: [any DraftFile] = []
    for (path, target) in zip(paths, targets) {
      guard let bytes = try contents(path) else { continue }
      let draft = try files.draft(target)
      draft.bypassCache()
      try draft.write(bytes[...])
      // A file-sync tool tells a replaced file by its time, since the size is the same.
      try draft.finish(timeIfAllowed: files.exists(target) ? nil : Heap.fixedTime)
      drafts.append(draft)
      guard drafts.count == Heap.openFileLimit else { continue }
      try files.publish(drafts, replacing: true)
      drafts = []
    }
    try files.publish(drafts, replacing: true)
  }

  package func delete(_ paths: [String]) throws {
    let targets = paths.map(top.appending)
    for target in targets { try files.remove(target) }
    for folder in Set(targets.map(\.parent)) { try files.syncFolder(folder) }
  }

  /// Never the top one: if that has gone, so has the disk.
  private func makeFolders(_ folders: Set<FilePath>) throws {
    guard let blocks = folders.first?.parent else { return }
    try files.makeFolder(blocks)
    for folder in folders { try files.makeFolder(folder) }
    // Even if they were there, since whoever made them may not have got this far.
    try files.syncFolder(blocks)
    try files.syncFolder(top)
  }

  private func names(in folder: String) throws -> [String] {
    do {
      return try files.list(top.appending(folder)).compactMap {
        String(validating: $0, as: UTF8.self)
      }
    } catch let error as SystemError where error.isMissing {
      return []
    }
  }
}
