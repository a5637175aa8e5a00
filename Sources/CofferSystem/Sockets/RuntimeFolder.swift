import Glibc

extension CurrentProcess {
  package static var user: UInt32 { geteuid() }

  /// Where this user's sockets go: `coffer` in `$XDG_RUNTIME_DIR`, or else `/tmp/coffer-UID`.
  package static var runtimeFolder: FilePath {
    guard let base = variable("XDG_RUNTIME_DIR").map(FilePath.init(bytes:)), base.isAbsolute,
      access(base.cString, W_OK | X_OK) == 0
    else { return FilePath("/tmp/coffer-\(user)") }
    return base.appending("coffer")
  }

  /// The path of one of Coffer's other programs, which are beside this one.
  package static func sibling(_ name: String) throws -> FilePath {
    try DiskFiles().resolve("/proc/self/exe").parent.appending(name)
  }
}

/// A folder for sockets that somebody else could have made, or could enter.
package struct FolderNotPrivate: Error, CustomStringConvertible {
  let path: FilePath

  package var description: String {
    "\(path) is not a folder that only you can enter. Remove it, or set XDG_RUNTIME_DIR to one that is."
  }
}

/// Makes a folder if it is missing, and checks that it is this user's alone.
package func makePrivateFolder(_ path: FilePath) throws {
  _ = try DiskFiles().makeFolder(path)
  var info = stat()
  try attempt("look at \(path)") { lstat(path.cString, &info) }
  guard info.st_mode & S_IFMT == S_IFDIR, info.st_uid == geteuid(), info.st_mode & 0o077 == 0 else {
    throw FolderNotPrivate(path: path)
  }
}
