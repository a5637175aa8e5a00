import Glibc

extension Descriptor {
  package func status() throws -> FileStatus {
    var info = stat()
    try attempt("look at \(name)") { fstat(raw, &info) }
    return FileStatus(info)
  }
}

extension FileStatus {
  init(_ info: stat) {
    let kind: Kind =
      switch info.st_mode & S_IFMT {
      case S_IFREG: .file
      case S_IFDIR: .folder
      case S_IFLNK: .link
      default: .other
      }
    self.init(
      kind: kind, size: Int(info.st_size), modified: Instant(info.st_mtim),
      identity: Identity(device: UInt64(info.st_dev), inode: UInt64(info.st_ino)),
      links: Int(info.st_nlink))
  }
}
