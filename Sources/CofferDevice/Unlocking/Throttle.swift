import CofferSystem

/// Slows the guessing of one store's passwords on this device.
///
/// The count is in a file, so ending a process does not end a delay. It guards against a person at
/// the keyboard: code that runs as the user can delete the file. It never keeps the right password
/// out, so a file that cannot be read or written counts for nothing.
package struct Throttle: Sendable {
  /// What trying a password has shown.
  package enum Verdict: Sendable {
    /// It opens a vault, as was meant. The count starts again.
    case right
    /// It was a wrong guess, or has told as much as one would.
    case wrong
    /// It neither adds to the count nor forgives it.
    case neutral
  }

  private struct Count: BinaryCoded {
    var failures = 0
    var last = Instant(seconds: 0)

    init() {}

    init(from reader: inout ByteReader) throws {
      (failures, last) = (try reader.number(), try reader.time())
    }

    func write(to writer: inout ByteWriter) {
      writer.number(failures)
      writer.time(last)
    }
  }

  private let folder: FilePath
  private let path: FilePath
  private let files: any FileLayer
  private let clock: any TimeSource

  package init(store: String, stateFolder: FilePath, files: any FileLayer, clock: any TimeSource) {
    folder = stateFolder
    path = stateFolder.appending("wrong-passwords").appending(store)
    self.files = files
    self.clock = clock
  }

  /// How many seconds must pass after that many wrong passwords in a row.
  package static func delay(after failures: Int) -> Int64 {
    failures < 3 ? 0 : min(300, 2 << min(failures - 3, 8))
  }

  /// Waits out any delay, and then lets `verdict` say whether a password is right. Processes take
  /// turns at this, so guessing in parallel gains nothing.
  ///
  /// - Parameter waiting: Told how many seconds are left, before a wait.
  package func judge(
    until stop: Cancellation, waiting: (Int64) -> Void, _ verdict: () throws -> Verdict
  ) throws {
    while true {
      let left = try takingTurns { () -> Int64 in
        var count: Count = (try? files.record(at: path)) ?? Count()
        let now = clock.now
        // A clock that has gone back must not make the delay endless.
        if count.last > now {
          count.last = now
          if !save(count) { count = Count() }
        }
        let end = count.last.adding(seconds: Self.delay(after: count.failures))
        if end > now { return max(1, end.seconds - now.seconds) }
        switch try verdict() {
        case .right: if count.failures > 0 { forget() }
        case .wrong:
          count.failures = min(count.failures + 1, 1 << 20)
          // A slip that earns no delay need not show when the store was in use.
          if Self.delay(after: count.failures) > 0 { count.last = clock.now }
          _ = save(count)
        case .neutral: break
        }
        return 0
      }
      guard left > 0 else { return }
      waiting(left)
      for _ in 0..<left * 10 {
        try stop.check()
        clock.sleep(for: .milliseconds(100))
      }
    }
  }

  private func save(_ count: Count) -> Bool {
    keepingTime { (try? files.save(count, at: path, replacing: true)) != nil }
  }

  /// Leaves no sign that a password was ever mistyped. One would hint at how much the store has
  /// been used, which may be more than the vault that is shown accounts for.
  private func forget() {
    keepingTime {
      try? files.remove(path)
      _ = try? files.removeEmptyFolder(path.parent)
    }
  }

  /// Gives all that `change` touches the time that the state folder had before.
  private func keepingTime<Result>(_ change: () -> Result) -> Result {
    let before = try? files.status(of: folder, followingLinks: true)?.modified
    defer {
      if let before {
        for each in [path, path.parent, folder] { try? files.setTime(of: each, to: before) }
      }
    }
    return change()
  }

  private func takingTurns(_ body: () throws -> Int64) throws -> Int64 {
    (try? files.list(folder)) == nil ? try body() : try files.holding(folder, body)
  }
}
