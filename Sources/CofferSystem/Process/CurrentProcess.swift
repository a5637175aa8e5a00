internal import CSystem
import Glibc

/// This process: its arguments, environment, signals and end.
package enum CurrentProcess {
  /// The arguments after the program's name. They are bytes, because they need not be UTF-8.
  package static var arguments: [[UInt8]] {
    var arguments: [[UInt8]] = []
    while let next = coffer_argument(Int32(arguments.count + 1)) {
      arguments.append([UInt8](cString: next))
    }
    return arguments
  }

  /// An environment variable. One that is set but empty counts as not set.
  package static func variable(_ name: String) -> [UInt8]? {
    guard let value = getenv(name), value.pointee != 0 else { return nil }
    return [UInt8](cString: value)
  }

  /// One of the XDG base folders: `variable` if it is an absolute path, else `fallback` at home.
  package static func baseFolder(_ variable: String, fallback: String) -> FilePath {
    if let folder = self.variable(variable).map(FilePath.init(bytes:)), folder.isAbsolute {
      return folder
    }
    return home.appending(fallback)
  }

  package static var home: FilePath {
    let home = variable("HOME") ?? getpwuid(getuid()).map { [UInt8](cString: $0.pointee.pw_dir) }
    return FilePath(bytes: home ?? [.slash])
  }

  /// Prepares a process that will hold secrets: no core dump or crash report, no tracing by the
  /// user's other processes, errors in place of the signals that a failed write raises, and a umask
  /// under which it can use the files that it makes.
  package static func harden() throws {
    try attempt("turn off core dumps") { coffer_forbid_dumps() }
    // At a terminal, Swift's runtime catches these and hands the process's memory to a program
    // `swift-backtrace`, which a self-contained build looks for in the working folder.
    for crash in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT, SIGSEGV, SIGTRAP] {
      signal(crash, SIG_DFL)
    }
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    CreationMask.spareOwner()
    // Were a standard stream closed, the next file opened would take its number and its output.
    for stream in Int32(0)...2 where fcntl(stream, F_GETFD) == -1 {
      try attempt("open /dev/null") { open("/dev/null", stream == 0 ? O_WRONLY : O_RDONLY) }
    }
  }

  /// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop. A second one ends the process.
  package static func stopOnSignals() -> Cancellation {
    coffer_note_stop_signals()
    return Cancellation { coffer_noted_stop_signal() != 0 }
  }

  /// Has the allocator keep freed buffers of a block's size, which the kernel would otherwise clear
  /// anew for every block that is copied.
  package static func reuseBuffers() { coffer_reuse_buffers() }

  /// What one thread has freed is of no use to the next, which would take as much again.
  package static func returnFreedMemory() { coffer_return_freed_memory() }

  /// Ends the process. If it failed after a signal asked it to stop, it ends by that signal, so
  /// that a shell's loop stops too.
  package static func exit(_ status: Int32) -> Never {
    if status != 0, case let noted = coffer_noted_stop_signal(), noted != 0 { raise(noted) }
    Glibc.exit(status)
  }

  /// Ends the process as shells expect of one whose reader has left.
  package static func exitByBrokenPipe() -> Never {
    signal(SIGPIPE, SIG_DFL)
    raise(SIGPIPE)
    Glibc.exit(128 + SIGPIPE)
  }
}
