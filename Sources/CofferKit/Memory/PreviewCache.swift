import CofferCrypto
import CofferSystem
import Synchronization

/// The pictures that an open vault has converted, and all conversions under way, so that each can go
/// with its item. Those used longest ago go first.
final class PreviewCache: Sendable {
  struct Source: Equatable {
    let item: Identifier
    let content: Identifier
  }

  /// Where an item is now.
  enum Standing { case open, inLockedFolder, gone }

  private struct Work {
    let id = Identifier.random()
    let source: Source
    /// Nil for a picture.
    let player: Int?
    var isWanted = true
  }

  private struct State {
    /// The one used last is last.
    var held: [(source: Source, conversion: Conversion)] = []
    var making: [Work] = []
    /// Of the items of both, those in locked folders.
    var guarded: Set<Identifier> = []

    func wants(_ work: Work) -> Bool { making.contains { $0.id == work.id && $0.isWanted } }

    mutating func drop(where isGoing: (_ item: Identifier) -> Bool) {
      held.removeAll { isGoing($0.source.item) }
      for index in making.indices where isGoing(making[index].source.item) {
        making[index].isWanted = false
      }
    }
  }

  private static let limit = (memory: 64 << 20, bytes: 2 << 30, count: 256)
  private static let atOnce = (pictures: 2, segments: 4)

  private let state = Mutex(State())

  /// The conversion of a picture. If another thread is making it, this one waits for that.
  ///
  /// - Parameter make: Fills a new one, and stops if it is told that it is no longer wanted.
  func conversion(
    of source: Source, _ standing: Standing, spillingInto folder: FilePath,
    until stop: Cancellation, make: (Conversion, Cancellation) throws -> Void
  ) throws -> Conversion {
    let work = Work(source: source, player: nil)
    while true {
      var room: Int?
      let found = state.withLock { state -> Conversion? in
        if standing == .inLockedFolder { state.guarded.insert(source.item) }
        if let index = state.held.firstIndex(where: { $0.source == source }) {
          state.held.append(state.held.remove(at: index))
          return state.held.last?.conversion
        }
        let others = state.making.filter { $0.player == nil }
        if others.count < Self.atOnce.pictures, !others.contains(where: { $0.source == source }) {
          state.making.append(work)
          room = state.held.reduce(Self.limit.memory) { $0 - $1.conversion.memorySize }
        }
        return nil
      }
      if let found { return found }
      if let room {
        defer { end(work) }
        let conversion = Conversion(memoryLimit: room / Self.atOnce.pictures, spillingInto: folder)
        try make(conversion, cancellation(of: work, or: stop))
        try hold(conversion, madeBy: work)
        return conversion
      }
      try stop.check()
      pause(for: .milliseconds(10))
    }
  }

  /// Runs the making of a film's segment. None is kept, since the browser keeps what it needs.
  ///
  /// - Parameter player: Who waits for it. What they asked for before is no longer wanted.
  func makingSegment(
    of source: Source, _ standing: Standing, for player: Int, until stop: Cancellation,
    _ make: (Cancellation) throws -> Void
  ) throws {
    let work = Work(source: source, player: player)
    state.withLock { state in
      if standing == .inLockedFolder { state.guarded.insert(source.item) }
      for index in state.making.indices where state.making[index].player == player {
        state.making[index].isWanted = false
      }
      state.making.append(work)
    }
    defer { end(work) }
    let stop = cancellation(of: work, or: stop)
    func hasTurn(_ state: inout State) -> Bool {
      state.making.filter { $0.player != nil }.prefix(Self.atOnce.segments)
        .contains { $0.id == work.id }
    }
    while !state.withLock({ hasTurn(&$0) }) {
      try stop.check()
      pause(for: .milliseconds(10))
    }
    try make(stop)
  }

  /// Drops all that is of items that have gone, and notes which are in locked folders.
  func follow(_ standing: (_ item: Identifier) -> Standing) {
    state.withLock { state in
      state.drop { standing($0) == .gone }
      let items = state.held.map(\.source.item) + state.making.map(\.source.item)
      state.guarded = Set(items.filter { standing($0) == .inLockedFolder })
    }
  }

  /// Forgets the conversions of all that is in locked folders, and stops those under way.
  func dropGuarded() {
    state.withLock { state in
      let guarded = state.guarded
      state.drop(where: guarded.contains)
    }
  }

  private func cancellation(of work: Work, or stop: Cancellation) -> Cancellation {
    Cancellation { [self] in (try? stop.check()) == nil || !state.withLock { $0.wants(work) } }
  }

  private func end(_ work: Work) { state.withLock { $0.making.removeAll { $0.id == work.id } } }

  private func hold(_ conversion: Conversion, madeBy work: Work) throws {
    try state.withLock { state in
      guard state.wants(work) else { throw Cancelled() }
      while state.held.count >= Self.limit.count
        || !state.held.isEmpty
          && state.held.reduce(conversion.size, { $0 + $1.conversion.size }) > Self.limit.bytes
      {
        state.held.removeFirst()
      }
      state.held.append((work.source, conversion))
    }
  }
}
