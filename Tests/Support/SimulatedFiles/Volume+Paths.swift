import CofferSystem
import Glibc

/// A failure inside the simulation, before it is told what was being done.
struct Errno: Error {
  let code: Int32

  init(_ code: Int32) { self.code = code }
}

extension Volume {
  /// Where a path leads. A relative one starts at the root.
  ///
  /// - Returns: The last name, unless that is the root, `.` or `..`; and what is there, if anything.
  func walk(_ path: FilePath, followingLink: Bool) throws -> (place: Place?, inode: Inode?) {
    var rest = Array(
      try Self.components(of: ignoresCase ? path.bytes.folded : path.bytes).reversed())
    var found: (place: Place?, inode: Inode?) = (nil, Self.root)
    var links = 0
    while let name = rest.popLast() {
      guard let folder = found.inode else { throw Errno(ENOENT) }
      guard self[folder].kind == .folder else { throw Errno(ENOTDIR) }
      guard name.bytes.count <= 255 else { throw Errno(ENAMETOOLONG) }
      if name.bytes.count <= 2, name.bytes.isDotOrDotDot {
        found = (nil, name.bytes.count == 1 ? folder : self[folder].place?.folder ?? Self.root)
        continue
      }
      let place = Place(folder: folder, name: name)
      found = (place, self[place])
      if let link = found.inode, self[link].kind == .link, followingLink || !rest.isEmpty {
        links += 1
        guard links <= 40 else { throw Errno(ELOOP) }
        rest += try Self.components(of: self[link].content).reversed()
        found = (nil, self[link].content.first == .slash ? Self.root : folder)
      }
    }
    return found
  }

  func inode(at path: FilePath) throws -> Inode {
    guard let inode = try walk(path, followingLink: true).inode else { throw Errno(ENOENT) }
    return inode
  }

  func folder(at path: FilePath) throws -> Inode {
    let inode = try inode(at: path)
    guard self[inode].kind == .folder else { throw Errno(ENOTDIR) }
    return inode
  }

  func file(at path: FilePath) throws -> Inode {
    let inode = try inode(at: path)
    guard self[inode].kind == .file else { throw Errno(EISDIR) }
    return inode
  }

  func path(of inode: Inode) -> FilePath {
    self[inode].place.map { path(of: $0.folder).appending($0.name.bytes) } ?? "/"
  }

  /// Every regular file in a folder and those below it, without following links.
  func files(in folder: Inode, at path: FilePath) -> [(path: FilePath, inode: Inode)] {
    self[folder].entries.flatMap { name, inode in
      let path = path.appending(name.bytes)
      return self[inode].kind == .file ? [(path, inode)] : files(in: inode, at: path)
    }
  }

  private static func components(of path: [UInt8]) throws -> [Name] {
    guard !path.isEmpty, memchr(path, 0, path.count) == nil else { throw Errno(ENOENT) }
    guard path.count < PATH_MAX else { throw Errno(ENAMETOOLONG) }
    return path.withUnsafeBufferPointer { path in
      guard var start = path.baseAddress else { return [] }
      let end = start + path.count
      var names: [Name] = []
      while start < end {
        let slash = memchr(start, Int32(UInt8.slash), end - start)
        let count = slash.map { UnsafeRawPointer($0) - UnsafeRawPointer(start) } ?? end - start
        let name = UnsafeBufferPointer(start: start, count: count)
        if count > 0 { names.append(Name(bytes: Array(name))) }
        start += count + 1
      }
      return names
    }
  }
}
