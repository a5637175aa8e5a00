import Synchronization

/// Where one vault's new blocks go. All copies of its ``Heap`` share one.
package final class Placement: Sendable {
  package enum Rule: Sendable {
    case outside
    /// If there is no spare, the room gets a new file, and is mixed when it settles.
    case room
    /// The same for so many new files, and beyond them outside.
    case roomWhileSmall(allowance: @Sendable () throws -> Int)
  }

  private struct State {
    var rule: Rule
    var allowance: Int?
    var hasOverflowed = false
    var hasCommitted = false
  }

  private let state: Mutex<State>

  package init(_ rule: Rule) { state = Mutex(State(rule: rule)) }

  package var rule: Rule {
    get { state.withLock { $0.rule } }
    set { state.withLock { ($0.rule, $0.allowance) = (newValue, nil) } }
  }

  package var isInRoom: Bool { if case .outside = rule { false } else { true } }

  /// Whether a block for which there is no spare is a new file in the room.
  func mayGrow() throws -> Bool {
    try state.withLock { state in
      guard case .roomWhileSmall(let allowance) = state.rule else { return true }
      let left = try state.allowance ?? allowance()
      state.allowance = left - 1
      if left <= 0 { state.hasOverflowed = true }
      return left > 0
    }
  }

  /// Whether a block has gone outside for lack of room since this was last asked.
  package func takeNewsOfOverflow() -> Bool { take(\.hasOverflowed) }

  package func noteCommit() { state.withLock { $0.hasCommitted = true } }

  /// Whether a root or a slot has been written since this was last asked.
  package func takeNewsOfCommit() -> Bool { take(\.hasCommitted) }

  private func take(_ news: WritableKeyPath<State, Bool>) -> Bool {
    state.withLock { state in
      defer { state[keyPath: news] = false }
      return state[keyPath: news]
    }
  }
}
