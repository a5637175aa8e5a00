import Glibc
import Synchronization

/// Another process, which removes unfinished files if this one is killed before it can.
///
/// It is told their paths through a pipe, and acts when the pipe ends, as it does however this
/// process ends. It is a fresh program and not a fork, which would hold a copy of every key.
final class DraftGuardian: Sendable {
  private struct Shared { weak var guardian: DraftGuardian? }

  /// The first character of a record. A path and a zero byte follow it.
  private enum Kind: String {
    case draft = "d"
    case placeholder = "p"
  }

  /// A placeholder with content has been replaced by its finished file, which stays.
  private static let script = """
    trap '' HUP INT TERM
    mapfile -d '' records
    for record in "${records[@]}"; do
      file=${record:1}
      if [[ -f $file && ($record == d* || ! -s $file) ]]; then rm -f -- "$file"; fi
    done
    """
  private static let shared = Mutex(Shared())

  private let process: Mutex<Subprocess>

  /// The guardian of the drafts that are open now, or a new one. It ends with the last of them.
  static func current() throws -> DraftGuardian {
    try shared.withLock { shared in
      let guardian = try shared.guardian ?? DraftGuardian()
      shared.guardian = guardian
      return guardian
    }
  }

  private init() throws {
    process = Mutex(
      try Subprocess(
        ["/bin/bash", "-c", Self.script].map { Array($0.utf8) },
        environment: ["PATH": Array("/usr/bin:/bin".utf8)],
        input: .pipe, output: .null, errors: .null, inOwnGroup: true))
  }

  /// Every draft has been named or removed by now, so it is ended before it can act.
  deinit { process.withLock { $0.end() } }

  /// Call it before the draft has that name.
  func watch(draft: FilePath) throws { try send(.draft, draft) }

  /// Call it before making an empty file that only holds a name for a draft.
  func watch(placeholder: FilePath) throws { try send(.placeholder, placeholder) }

  private func send(_ kind: Kind, _ path: FilePath) throws {
    let record = Array(kind.rawValue.utf8) + path.bytes + [0]
    // A longer write can be cut short, and the start of a path may be that of another file.
    guard record.count <= PIPE_BUF else {
      throw SystemError(code: ENAMETOOLONG, action: "write in \(path.parent)")
    }
    try process.withLock { try $0.input?.write(record[...]) }
  }
}
