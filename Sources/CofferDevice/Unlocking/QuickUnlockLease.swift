import CofferSystem

/// The time in which a PIN or a fingerprint may stand in for one store's password. Typing the
/// password starts it again, so that people do not forget what alone opens their backups.
package struct QuickUnlockLease: Sendable {
  package enum State: Equatable, Sendable {
    case valid(until: Instant)
    case expired
    case suspended
  }

  package static let days: Int64 = 14

  private struct Start: BinaryCoded {
    let time: Instant

    init(time: Instant) { self.time = time }
    init(from reader: inout ByteReader) throws { time = try reader.time() }
    func write(to writer: inout ByteWriter) { writer.time(time) }
  }

  private let path: FilePath
  private let files: any FileLayer
  private let clock: any TimeSource

  package init(store: String, stateFolder: FilePath, files: any FileLayer, clock: any TimeSource) {
    path = Self.folder(in: stateFolder).appending(store)
    self.files = files
    self.clock = clock
  }

  /// A start that is missing or damaged counts as suspended, and one well in the future as expired.
  package var state: State {
    guard let start: Start = try? files.record(at: path) else { return .suspended }
    let end = start.time.adding(seconds: Self.days * 86_400)
    return (start.time.adding(seconds: -86_400)..<end).contains(clock.now)
      ? .valid(until: end) : .expired
  }

  /// Starts the time again. It writes at most once an hour.
  package func renew() throws {
    if case .valid(let end) = state, end > clock.now.adding(seconds: Self.days * 86_400 - 3600) {
      return
    }
    try files.save(Start(time: clock.now), at: path, replacing: true)
  }

  package func suspend() throws { try files.removeDurably(path) }

  /// Suspends the lease of every store on this device.
  package static func suspendAll(in stateFolder: FilePath, files: any FileLayer) throws {
    let folder = folder(in: stateFolder)
    for store in try files.secretNames(in: folder) {
      try files.removeDurably(folder.appending(store))
    }
  }

  private static func folder(in stateFolder: FilePath) -> FilePath {
    stateFolder.appending("password-typed")
  }
}
