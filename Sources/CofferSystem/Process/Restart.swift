import Glibc

/// Starting this program afresh, so that nothing stays of its memory. The process and its standard
/// streams go on.
extension CurrentProcess {
  private static let keptArgument = Array("--kept".utf8)

  /// Restarts with no arguments but a file in memory, for ``takeKept()``. It returns only by throwing.
  package static func restart(keeping bytes: [UInt8]) throws -> Never {
    let file = try Descriptor(holding: bytes)
    try attempt("keep \(file.name)") { fcntl(file.raw, F_SETFD, 0) }
    defer { withExtendedLifetime(file) {} }
    try become([program.bytes, keptArgument, Array("\(file.raw)".utf8)], environment: environment)
  }

  /// This program's file. After an upgrade, the link is the one way left to it.
  package static var program: FilePath {
    (try? DiskFiles().resolve("/proc/self/exe")) ?? "/proc/self/exe"
  }

  /// What was kept over the restart, if there was one. Call it once.
  package static func takeKept() throws -> [UInt8]? {
    guard arguments.count == 2, arguments[0] == keptArgument,
      let raw = Int32(arguments[1].printable), raw > 2
    else { return nil }
    return try Descriptor(raw, name: "a file in memory").readAll(limit: .max)
  }
}
