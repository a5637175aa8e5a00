import CofferCrypto
import CofferSystem
import Synchronization

/// The conversions that an open vault has made. Those used longest ago go first.
final class PreviewCache: Sendable {
  struct Source: Equatable {
    let item: Identifier
    let content: Identifier
  }

  private struct State {
    /// The one used last is last.
    var held: [(source: Source, conversion: Conversion)] = []
    /// The conversions under way, each with whether it is still wanted.
    var making: [(source: Source, isWanted: Bool)] = []
  }

  private static let limit = (memory: 64 << 20, bytes: 2 << 30, count: 256, atOnce: 2)

  private let state = Mutex(State())

  /// The conversion of `source`. If another thread is making it, this one waits for that.
  ///
  /// - Parameter make: Fills a new one, and stops if it is told that it is no longer wanted.
  func conversion(
    of source: Source, spillingInto folder: FilePath, until stop: Cancellation,
    make: (Conversion, Cancellation) throws -> Void
  ) throws -> Conversion {
    while true {
      var room: Int?
      let found = state.withLock { state -> Conversion? in
        if let index = state.held.firstIndex(where: { $0.source == source }) {
          state.held.append(state.held.remove(at: index))
          return state.held.last?.conversion
        }
        if state.making.count < Self.limit.atOnce,
          !state.making.contains(where: { $0.source == source })
        {
          state.making.append((source, true))
          room = state.held.reduce(Self.limit.memory) { $0 - $1.conversion.memorySize }
        }
        return nil
      }
      if let found { return found }
      if let room {
        defer { state.withLock { $0.making.removeAll { $0.source == source } } }
        let conversion = Conversion(memoryLimit: room / Self.limit.atOnce, spillingInto: folder)
        try make(
          conversion,
          Cancellation { [self] in
            (try? stop.check()) == nil || !state.withLock { Self.wants(source, $0) }
          })
        try hold(conversion, of: source)
        return conversion
      }
      try stop.check()
      pause(for: .milliseconds(10))
    }
  }

  /// Forgets the conversions of some items, and stops those that are under way.
  func drop(where isGoing: (_ item: Identifier) -> Bool) {
    state.withLock { state in
      state.held.removeAll { isGoing($0.source.item) }
      state.making = state.making.map { ($0.source, $0.isWanted && !isGoing($0.source.item)) }
    }
  }

  private func hold(_ conversion: Conversion, of source: Source) throws {
    try state.withLock { state in
      guard Self.wants(source, state) else { throw Cancelled() }
      while state.held.count >= Self.limit.count
        || !state.held.isEmpty
          && state.held.reduce(conversion.size, { $0 + $1.conversion.size }) > Self.limit.bytes
      {
        state.held.removeFirst()
      }
      state.held.append((source, conversion))
    }
  }

  private static func wants(_ source: Source, _ state: State) -> Bool {
    state.making.contains { $0.source == source && $0.isWanted }
  }
}
