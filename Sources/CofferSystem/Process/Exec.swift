internal import CSystem
import Glibc

/// What a process hands on to another program, and becoming one.
extension CurrentProcess {
  package static var id: Int { Int(getpid()) }

  /// Every environment variable, each as `NAME=value`.
  package static var environment: [[UInt8]] {
    (0...).lazy.map { environ[$0] }.prefix { $0 != nil }.compactMap {
      $0.map { [UInt8](cString: $0) }
    }
  }

  /// Lets this process have as many files open as it is allowed to ask for.
  package static func raiseFileLimit() {
    var limit = rlimit()
    guard getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
    limit.rlim_cur = limit.rlim_max
    setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
  }

  /// Replaces this process with a program that finds `input` on its standard input. It returns
  /// only by throwing.
  package static func become(_ program: FilePath, input: [UInt8]) throws -> Never {
    let file = try Descriptor(holding: input)
    try withExtendedLifetime(file) {
      _ = try attempt("pass input to \(program)") { dup2(file.raw, 0) }
    }
    try become([program.bytes], environment: environment)
  }

  /// Replaces this process with a program from `PATH`. It returns only by throwing.
  package static func become(_ arguments: [[UInt8]], environment: [[UInt8]]) throws -> Never {
    let program = FilePath(bytes: arguments.first ?? [])
    // An ignored signal would stay ignored in the new program.
    for ignored in [SIGPIPE, SIGXFSZ] { signal(ignored, SIG_DFL) }
    CreationMask.restore()
    defer { CreationMask.spareOwner() }
    let code = withCStrings(arguments) { argv in
      withCStrings(environment) { envp in
        coffer_exec(program.cString, argv, envp)
        return errno
      }
    }
    throw SystemError(code: code, action: "run \(program)")
  }
}
