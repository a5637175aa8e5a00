internal import CSystem
import Glibc

/// Another program, started by this one. Dropping it closes its pipes and leaves it running.
package final class Subprocess {
  /// What one of the program's standard streams is.
  package enum Stream: Sendable {
    case inherit, pipe, socket, null
    /// A file in memory, so that nobody waits for the program to read it.
    case bytes([UInt8])
  }

  package enum Status: Equatable, Sendable, CustomStringConvertible {
    case exited(Int32)
    case killed(signal: Int32)

    package var succeeded: Bool { self == .exited(0) }

    /// As it reads after the program's name.
    package var description: String {
      switch self {
      case .exited(let code): "exited with status \(code)"
      case .killed(let signal): "was ended by signal \(signal)"
      }
    }
  }

  /// This end of the standard input, if it is a pipe. Set it to nil to end the input.
  package var input: Descriptor?
  /// This end of the standard output, if it is a pipe.
  package let output: Descriptor?
  /// This end of the standard error, if it is a pipe.
  package let errors: Descriptor?

  private let name: FilePath
  private let id: pid_t
  private var status: Status?

  /// Starts a program, with every signal unblocked and at its default action.
  ///
  /// - Parameters:
  ///   - arguments: The program, which is looked for in `PATH` unless it has a slash, and then its
  ///     arguments.
  ///   - environment: Its whole environment, or nil for that of this process.
  ///   - inOwnGroup: Spares it the signals that are sent to this process's group.
  ///   - isBound: Whether it is one of the ``BoundChildren``.
  package init(
    _ arguments: [[UInt8]], environment: [String: [UInt8]]? = nil,
    input: Stream = .inherit, output: Stream = .inherit, errors: Stream = .inherit,
    inOwnGroup: Bool = false, isBound: Bool = false
  ) throws {
    let name = FilePath(bytes: arguments.first ?? [])
    let streams = [
      try input.open(writable: true, name: FilePath("the input of \(name)")),
      try output.open(writable: false, name: FilePath("the output of \(name)")),
      try errors.open(writable: false, name: FilePath("the messages of \(name)")),
    ]
    let variables = environment?.map { Array("\($0.key)=".utf8) + $0.value }
    id = try spawn(
      name, arguments, variables, streams: streams.map(\.theirs), inOwnGroup: inOwnGroup)
    if isBound { BoundChildren.add(id) }
    self.name = name
    self.input = streams[0].ours
    self.output = streams[1].ours
    self.errors = streams[2].ours
  }

  /// One that ends later must not stay a zombie.
  deinit {
    if status == nil { BoundChildren.remove(id) }
    guard status == nil, waitpid(id, nil, WNOHANG) == 0 else { return }
    inBackground { [id] in
      while waitpid(id, nil, 0) < 0 && errno == EINTR {}
    }
  }

  /// Ends the program's input and waits for it to finish. Read its pipes first, or it may stall.
  package func wait(until stop: Cancellation = .never) throws -> Status {
    input = nil
    while true {
      if let status { return status }
      try stop.check()
      guard hasEnded(waiting: true) else { continue }
      BoundChildren.remove(id)
      var raw: Int32 = 0
      if waitpid(id, &raw, 0) == id {
        let signal = raw & 0x7f
        status = signal == 0 ? .exited(raw >> 8 & 0xff) : .killed(signal: signal)
      } else if case let code = errno, code != EINTR {
        throw SystemError(code: code, action: "wait for \(name)")
      }
    }
  }

  /// Whether ``wait(until:)`` would return at once. A signal cuts the waiting short.
  package func hasEnded(waiting: Bool) -> Bool {
    guard status == nil else { return true }
    var info = siginfo_t()
    guard waitid(P_PID, id_t(id), &info, WEXITED | WNOWAIT | (waiting ? 0 : WNOHANG)) == 0 else {
      return errno != EINTR
    }
    return info.si_signo != 0
  }

  /// Asks the program to end. Once it has been waited for, its id may be another's, and is let be.
  package func terminate() {
    if status == nil { kill(id, SIGTERM) }
  }

  /// Ends the program whatever it is doing, and returns once it is gone.
  package func end() {
    if status == nil { kill(id, SIGKILL) }
    _ = try? wait()
  }

  /// Lowers its priority, and that of the threads which it has yet to start.
  package func yieldToOthers() {
    if status == nil { setpriority(__priority_which_t(PRIO_PROCESS.rawValue), id_t(id), 10) }
  }
}

extension Subprocess.Stream {
  fileprivate func open(writable: Bool, name: FilePath) throws -> (
    ours: Descriptor?, theirs: Descriptor?
  ) {
    switch self {
    case .inherit:
      return (nil, nil)
    case .null:
      return (nil, try Descriptor(opening: "/dev/null", flags: O_RDWR, to: "open"))
    case .bytes(let bytes):
      return (nil, try Descriptor(holding: bytes))
    case .socket:
      var ends: [Int32] = [-1, -1]
      let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
      try attempt("make a socket for \(name)") { socketpair(AF_UNIX, kind, 0, &ends) }
      return (Descriptor(ends[0], name: name), Descriptor(ends[1], name: name))
    case .pipe:
      var ends: [Int32] = [-1, -1]
      try attempt("make a pipe for \(name)") { coffer_pipe(&ends) }
      let (reading, writing) = (Descriptor(ends[0], name: name), Descriptor(ends[1], name: name))
      return writable ? (writing, reading) : (reading, writing)
    }
  }
}

private func spawn(
  _ program: FilePath, _ arguments: [[UInt8]], _ variables: [[UInt8]]?, streams: [Descriptor?],
  inOwnGroup: Bool
) throws -> pid_t {
  func check(_ code: Int32) throws {
    if code != 0 { throw SystemError(code: code, action: "run \(program)") }
  }
  // C would end such a string early, and run something other than what was asked.
  if (arguments + (variables ?? [])).contains(where: { $0.contains(0) }) { try check(EINVAL) }

  var actions = posix_spawn_file_actions_t()
  try check(posix_spawn_file_actions_init(&actions))
  defer { posix_spawn_file_actions_destroy(&actions) }
  for case (let number, let stream?) in streams.enumerated() {
    try check(posix_spawn_file_actions_adddup2(&actions, stream.raw, Int32(number)))
  }

  var attributes = posix_spawnattr_t()
  try check(posix_spawnattr_init(&attributes))
  defer { posix_spawnattr_destroy(&attributes) }
  var (all, none) = (sigset_t(), sigset_t())
  sigfillset(&all)
  sigemptyset(&none)
  try check(posix_spawnattr_setsigdefault(&attributes, &all))
  try check(posix_spawnattr_setsigmask(&attributes, &none))
  let group = inOwnGroup ? POSIX_SPAWN_SETPGROUP : 0
  let flags = Int16(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | group)
  try check(posix_spawnattr_setflags(&attributes, flags))

  // Had this process inherited an ignored SIGCHLD, the kernel would discard the status.
  signal(SIGCHLD, SIG_DFL)
  var id: pid_t = 0
  let code = withCStrings(arguments) { argv in
    withCStrings(variables ?? []) { envp in
      let environment = variables == nil ? UnsafePointer(environ) : envp
      return posix_spawnp(&id, program.cString, &actions, &attributes, argv, environment)
    }
  }
  withExtendedLifetime(streams) {}
  try check(code)
  return id
}

/// Lends `strings` as C's `argv`. The copies are wiped, since an environment may hold secrets.
func withCStrings(
  _ strings: [[UInt8]], _ body: (UnsafePointer<UnsafeMutablePointer<CChar>?>) -> Int32
) -> Int32 {
  let copies = strings.map { string in
    let copy = UnsafeMutableBufferPointer<CChar>.allocate(capacity: string.count + 1)
    copy.initialize(repeating: 0)
    UnsafeMutableRawBufferPointer(copy).copyBytes(from: string)
    return copy
  }
  defer {
    for copy in copies {
      if let start = copy.baseAddress { explicit_bzero(start, copy.count) }
      copy.deallocate()
    }
  }
  return body(copies.map(\.baseAddress) + [nil])
}
