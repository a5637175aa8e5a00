import CofferAgent
import CofferFront
import CofferHTTP
import CofferKit
import CofferSystem
import Synchronization

/// What the page hears without asking: notices, progress, what browsers want, the vault's stamp, and
/// by the stream's end, the lock.
final class News: Sendable {
  /// Each stream keeps its own place in these. That of a page which has just gone runs on for a
  /// moment, and must not take them from the next.
  private struct Notices {
    private var latest: [Message] = []
    private var count = 0
    /// How many some stream has been given. A new one starts there.
    private(set) var given = 0

    mutating func add(_ notice: Message) {
      (latest, count) = (latest.suffix(19) + [notice], count + 1)
    }

    mutating func give(from place: inout Int) -> [Message] {
      defer { (place, given) = (count, count) }
      return latest.suffix(count - place)
    }
  }

  private let notices = Mutex(Notices())
  private let progress = Mutex(JSON.null)
  private let lastWatched = Mutex(SystemClock().uptime)
  private let clock = SystemClock()

  /// How long no page has been listening.
  var unwatched: Duration { lastWatched.withLock { clock.uptime - $0 } }

  func add(_ notice: Message) { notices.withLock { $0.add(notice) } }

  func set(done: Int, of total: Int?) {
    progress.withLock { $0 = ["done": .int(done), "total": total.map(JSON.int) ?? .null] }
  }

  /// A line of JSON every half second.
  func stream(of session: Session) -> Response {
    let place = Mutex(notices.withLock { $0.given })
    return Response(
      type: "application/x-ndjson",
      .stream(size: nil) { [self] offset in
        for _ in 0..<10 where offset > 0 && !session.isSpent { pause(for: .milliseconds(50)) }
        if session.isSpent { return [] }
        lastWatched.withLock { $0 = clock.uptime }
        let new = place.withLock { place in notices.withLock { $0.give(from: &place) } }
        let agent = session.agentToWatch
        let line: JSON = [
          "notices": .array(new.map(\.json)),
          "progress": progress.withLock { exchange(&$0, with: .null) },
          "requests": .array(((try? agent?.browserRequests()) ?? []).map(\.json)),
          "stamp": (try? agent?.perform(GetStamp()))?.json ?? .null,
        ]
        return line.bytes + [10]
      })
  }
}

extension GetStamp.Reply {
  var json: JSON { ["commits": .string(commits), "openFolders": .string(openFolders)] }
}

extension Message {
  /// With what the page needs of those notices that it does more with than to show them.
  fileprivate var json: JSON {
    let facts: JSON.Members =
      switch reason {
      case .keptInOwnTrash(let count): [("kind", "kept"), ("count", .int(count))]
      case .olderCopy: [("kind", "olderCopy")]
      case .trashWithheld: [("kind", "trashWithheld")]
      case .waiting(.formerPassword, let folder, _):
        [("kind", "formerPassword"), ("folder", "\(folder)")]
      case .waiting(.otherPassword, let folder, _):
        [("kind", "otherPassword"), ("folder", "\(folder)")]
      default: [("kind", "other")]
      }
    return .object(facts + [("message", .string(forApp))])
  }
}
