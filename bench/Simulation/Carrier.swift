import CofferKitTestSupport
import CofferTestSupport
import Synchronization

/// A file-sync tool at its worst. Each device has a folder of its own, and files go from one to the
/// others late, out of order, half written, or renamed as copies in conflict.
final class Carrier: Sendable {
  private struct State {
    var latest: [String: [UInt8]]
    /// For each folder, the files that it has yet to hear of, oldest first.
    var due: [[String]]
  }

  let folders: [TestRemote]
  private let state: Mutex<State>

  init(name: String, files: [String: [UInt8]], devices: Int) {
    folders = (0..<devices).map { _ in TestRemote(name, files: files) }
    state = Mutex(State(latest: files, due: Array(repeating: [], count: devices)))
    for (index, folder) in folders.enumerated() {
      folder.watch { [weak self] path, bytes in self?.note(path, bytes, from: index) }
    }
  }

  /// Carries some files to one folder.
  func carry(to index: Int, using random: inout SeededGenerator) {
    let share = 1 + random.number(below: 4)
    for (path, bytes) in take(for: index) {
      switch (random.number(below: 4) < share ? random.number(below: 12) : -1, bytes) {
      case (-1, _): postpone(path, for: index)
      case (0, let bytes?):
        folders[index].files[path] = Array(bytes.prefix(random.number(below: bytes.count)))
        postpone(path, for: index)
      case (1, let bytes?):
        folders[index].files[path] = bytes.indices.map { $0 < 50 ? bytes[$0] : 0 }
        postpone(path, for: index)
      case (2, let bytes?): folders[index].files[path + " (conflicted copy)"] = bytes
      default: folders[index].files[path] = bytes
      }
    }
  }

  func carryAll() {
    for index in folders.indices {
      for (path, bytes) in take(for: index) { folders[index].files[path] = bytes }
    }
  }

  private func take(for index: Int) -> [(String, [UInt8]?)] {
    state.withLock { state in
      defer { state.due[index] = [] }
      return state.due[index].map { ($0, state.latest[$0]) }
    }
  }

  private func postpone(_ path: String, for index: Int) {
    state.withLock { $0.due[index].append(path) }
  }

  private func note(_ path: String, _ bytes: [UInt8]?, from origin: Int) {
    state.withLock { state in
      state.latest[path] = bytes
      for index in state.due.indices {
        state.due[index].removeAll { $0 == path }
        if index != origin { state.due[index].append(path) }
      }
    }
  }
}
