import Glibc
import Synchronization

/// The programs that work for this process, and must not outlast it.
package enum BoundChildren {
  /// An id is taken out before its process is reaped, so it is never another's.
  private static let ids = Mutex<Set<pid_t>>([])

  static func add(_ id: pid_t) { ids.withLock { _ = $0.insert(id) } }

  static func remove(_ id: pid_t) { ids.withLock { _ = $0.remove(id) } }

  /// To be called before this process ends, or becomes another, with work still under way.
  package static func endAll() {
    ids.withLock { for id in $0 { kill(id, SIGKILL) } }
  }
}
