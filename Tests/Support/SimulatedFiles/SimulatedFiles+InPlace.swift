import CofferSystem
import Glibc

extension SimulatedFiles {
  package func rename(_ old: FilePath, to new: FilePath) throws {
    try step(.name, "create", new) { state in
      guard case (let from?, let inode?) = try state.volume.walk(old, followingLink: false) else {
        throw Errno(ENOENT)
      }
      guard case (let to?, let taken) = try state.volume.walk(new, followingLink: false) else {
        throw Errno(EISDIR)
      }
      guard taken != inode else { return }
      state.volume.bind(to, to: inode)
      state.volume.bind(from, to: nil)
      state.volume.renamed[inode, default: []] += [from, to]
    }
  }

  package func link(_ old: FilePath, as new: FilePath) throws {
    try step(.name, "create", new) { state in
      let inode = try state.volume.inode(at: old)
      guard state.volume[inode].kind == .file else { throw Errno(EPERM) }
      guard case (let place?, nil) = try state.volume.walk(new, followingLink: false) else {
        throw Errno(EEXIST)
      }
      state.volume.bind(place, to: inode)
    }
  }

  package func exchange(_ one: FilePath, _ other: FilePath) throws {
    try step(.name, "replace", other) { state in
      guard case (let first?, _?) = try state.volume.walk(one, followingLink: false),
        case (let second?, _?) = try state.volume.walk(other, followingLink: false)
      else { throw Errno(ENOENT) }
      state.volume.exchange(first, second)
    }
  }

  package func hold(_ path: FilePath, for use: FileUse) throws -> (any HeldFile)? {
    let held: Volume.Inode? = try call("read", path) { state in
      let inode = try state.volume.file(at: path)
      if case .denied = state.readFaults[inode] { throw Errno(EACCES) }
      if let other = state.locks[inode]?.first, other || use == .erasing { return nil }
      state.locks[inode, default: []].append(use == .erasing)
      state.volume[inode].openCount += 1
      return inode
    }
    return held.map { SimulatedFile(self, $0, path, isLocked: true) }
  }

  package func keepInPlace(_ folder: FilePath) {}

  package func memory(ofFoldersAt folder: FilePath) -> FolderMemory { folderMemory }

  package func freeSpace(at folder: FilePath) throws -> Int {
    try call("look at", folder) { state in
      _ = try state.volume.folder(at: folder)
      return max(0, (state.capacity ?? 1 << 40) - state.volume.usedBytes)
    }
  }
}
