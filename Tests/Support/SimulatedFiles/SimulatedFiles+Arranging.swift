import CofferSystem
import Glibc

// A test's own hands on the disk. These calls are not steps, no fault or capacity stops them, and
// what they change is durable at once.

extension SimulatedFiles {
  /// Makes a folder, and those above it.
  package func putFolder(_ path: FilePath) throws {
    try access("make the folder \(path)") { try $0.volume.putFolder(path) }
  }

  /// Makes a file and its folders, or overwrites a file in place.
  ///
  /// - Parameter modified: By default, a time later than that of any earlier change.
  package func put(_ bytes: [UInt8], at path: FilePath, modified: Instant? = nil) throws {
    try access("write \(path)") { state in
      try state.volume.putFolder(path.parent)
      if case (let place?, nil) = try state.volume.walk(path, followingLink: true) {
        state.volume.put(.file, at: place)
      }
      let file = try state.volume.file(at: path)
      state.volume.edit(file) { $0 = bytes }
      state.volume[file].modified = modified ?? state.volume.tick()
      state.volume.syncWithoutNames(file)
    }
  }

  /// Makes a symbolic link and its folders.
  package func putLink(at path: FilePath, to target: FilePath) throws {
    try access("create \(path)") { state in
      try state.volume.putFolder(path.parent)
      guard case (let place?, nil) = try state.volume.walk(path, followingLink: false) else {
        throw Errno(EEXIST)
      }
      state.volume.put(.link, at: place, content: target.bytes)
    }
  }

  package func contents(of path: FilePath) throws -> [UInt8] {
    try access("read \(path)") { $0.volume[try $0.volume.file(at: path)].content }
  }

  /// Inverts a byte's lowest bit and leaves the file's time alone, as decay does.
  package func flipByte(of path: FilePath, at offset: Int) throws {
    try damage(path, at: offset) { $0[offset] ^= 1 }
  }

  /// Cuts a file short and leaves its time alone.
  package func truncate(_ path: FilePath, to size: Int) throws {
    try damage(path, at: size) { $0.removeLast($0.count - size) }
  }

  /// Removes a file, a link, or a folder with all that is in it.
  package func delete(_ path: FilePath) throws {
    try access("remove \(path)") { state in
      guard case (let place?, _?) = try state.volume.walk(path, followingLink: false) else {
        throw Errno(ENOENT)
      }
      state.volume.delete(place)
    }
  }

  /// The regular files in a folder and those below it, sorted. None if there is no such folder.
  package func paths(under folder: FilePath = "/") -> [FilePath] {
    snapshot(under: folder).keys.sorted { $0.bytes[...].compare($1.bytes[...]) < 0 }
  }

  /// The content of each of ``paths(under:)``.
  package func snapshot(under folder: FilePath = "/") -> [FilePath: [UInt8]] {
    let volume = state.withLock { $0.volume }
    guard let inode = try? volume.folder(at: folder) else { return [:] }
    return Dictionary(
      uniqueKeysWithValues: volume.files(in: inode, at: folder).map { ($0, volume[$1].content) })
  }

  /// Throws if `offset` is outside the file, so that no test believes in damage that was not done.
  private func damage(_ path: FilePath, at offset: Int, _ change: (inout [UInt8]) -> Void) throws {
    try access("damage \(path) at \(offset)") { state in
      let file = try state.volume.file(at: path)
      guard state.volume[file].content.indices.contains(offset) else { throw Errno(EINVAL) }
      state.volume.edit(file, change)
      state.volume.syncWithoutNames(file)
    }
  }
}

extension Volume {
  fileprivate mutating func put(_ kind: FileStatus.Kind, at place: Place, content: [UInt8] = []) {
    let inode = create(kind)
    self[inode].content = content
    bind(place, to: inode)
    syncWithoutNames(inode)
    syncName(place)
  }

  fileprivate mutating func putFolder(_ path: FilePath) throws {
    if (try? folder(at: path)) != nil { return }
    if path.parent != path { try putFolder(path.parent) }
    if case (let place?, nil) = try walk(path, followingLink: true) { put(.folder, at: place) }
    _ = try folder(at: path)
  }

  fileprivate mutating func delete(_ place: Place) {
    guard let inode = self[place] else { return }
    for name in self[inode].entries.keys { delete(Place(folder: inode, name: name)) }
    bind(place, to: nil)
    syncName(place)
  }
}
