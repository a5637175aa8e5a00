extension FileStatus.Identity {
  /// The same for all files of one file system, for as long as it stays mounted.
  package var volume: UInt64 { device }
  /// Tells a file from the others of its file system.
  package var number: UInt64 { inode }
}
