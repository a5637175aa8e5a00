import CofferSystem
import Glibc

extension SimulatedFiles: FileLayer {
  package func status(of path: FilePath, followingLinks: Bool) throws -> FileStatus? {
    do {
      return try call("look at", path) {
        try $0.volume.walk(path, followingLink: followingLinks).inode.map($0.volume.status)
      }
    } catch let error as SystemError where error.isMissing {
      return nil
    }
  }

  package func resolve(_ path: FilePath) throws -> FilePath {
    try call("read", path) { $0.volume.path(of: try $0.volume.inode(at: path)) }
  }

  package func list(_ folder: FilePath) throws -> [[UInt8]] {
    try call("read", folder) { state in
      let inode = try state.volume.folder(at: folder)
      if case .denied = state.readFaults[inode] { throw Errno(EACCES) }
      return state.volume[inode].entries.keys.map(\.bytes)
    }
  }

  package func open(_ path: FilePath) throws -> any ReadableFile {
    let inode = try call("read", path) { state in
      let inode = try state.volume.inode(at: path)
      if case .denied = state.readFaults[inode] { throw Errno(EACCES) }
      state.volume[inode].openCount += 1
      return inode
    }
    return SimulatedFile(self, inode, path)
  }

  package func draft(_ path: FilePath) throws -> any DraftFile {
    let inode = try step(.draft, "create", path) { state in
      _ = try state.volume.folder(at: path.parent)
      let inode = state.volume.create(.file)
      state.volume[inode].openCount = 1
      return inode
    }
    return SimulatedFile(self, inode, path)
  }

  package func outputDraft(_ path: FilePath) throws -> any DraftFile { try draft(path) }

  /// A draft has no name here, so none is ever left.
  package func removeAbandonedDrafts(in folder: FilePath) {}

  @discardableResult
  package func makeFolder(_ path: FilePath) throws -> Bool {
    try step(.makeFolder, "make the folder", path) { state in
      guard case (let place?, nil) = try state.volume.walk(path, followingLink: false) else {
        return false
      }
      let folder = state.volume.create(.folder)
      state.volume.bind(place, to: folder)
      return true
    }
  }

  package func remove(_ path: FilePath) throws {
    try step(.remove, "remove", path) { state in
      do {
        guard case (let place, let inode?) = try state.volume.walk(path, followingLink: false)
        else { return }
        guard let place, state.volume[inode].kind != .folder else { throw Errno(EISDIR) }
        state.volume.bind(place, to: nil)
      } catch let error as Errno where error.code == ENOENT || error.code == ENOTDIR {}
    }
  }

  @discardableResult
  package func removeEmptyFolder(_ path: FilePath) throws -> Bool {
    try step(.remove, "remove", path) { state in
      do {
        guard case (let place?, let inode?) = try state.volume.walk(path, followingLink: false)
        else { return false }
        guard state.volume[inode].kind == .folder else { throw Errno(ENOTDIR) }
        guard state.volume[inode].entries.isEmpty else { return false }
        state.volume.bind(place, to: nil)
        return true
      } catch let error as Errno where error.code == ENOENT {
        return false
      }
    }
  }

  package func setTime(of path: FilePath, to time: Instant) throws {
    try step(.setTime, "set the date of", path) { state in
      let inode = try state.volume.inode(at: path)
      state.volume[inode].modified = time
    }
  }

  package func syncFolder(_ folder: FilePath) throws {
    try step(.syncFolder, "save", folder) { $0.volume.sync(try $0.volume.folder(at: folder)) }
  }

  package func syncVolume(of folder: FilePath) throws -> Bool {
    try step(.syncVolume, "save", folder) { state in
      _ = try state.volume.folder(at: folder)
      if state.supportsSyncVolume { state.volume.syncEverything() }
      return state.supportsSyncVolume
    }
  }

  package func tryLock(_ folder: FilePath, exclusive: Bool) throws -> (any FileLock)? {
    let locked: Volume.Inode? = try call("lock", folder) { state in
      let inode = try state.volume.folder(at: folder)
      if let held = state.locks[inode]?.first, held || exclusive { return nil }
      state.locks[inode, default: []].append(exclusive)
      return inode
    }
    return locked.map { SimulatedLock(files: self, folder: $0) }
  }
}

private final class SimulatedLock: FileLock {
  private let files: SimulatedFiles
  private let folder: Volume.Inode

  init(files: SimulatedFiles, folder: Volume.Inode) {
    self.files = files
    self.folder = folder
  }

  deinit { files.state.withLock { _ = $0.locks[folder]?.popLast() } }
}
