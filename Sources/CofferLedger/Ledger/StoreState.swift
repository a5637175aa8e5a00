import CofferCrypto
import CofferSystem

/// Something that one store knows of its vault, and keeps inside it as a memo: one value of each type.
package protocol StoreState: BinaryCoded, Equatable {
  /// Gives the memo its id.
  static var label: String { get }
}

extension StoreState {
  fileprivate static var id: Identifier {
    Identifier(derivedAs: "state-v1", from: Array(label.utf8))
  }
}

extension Ledger {
  package func state<State: StoreState>(_ type: State.Type) throws -> State? {
    guard case .state(let bytes)? = memos[State.id]?.content else { return nil }
    return try State(decoding: bytes)
  }

  package mutating func setState<State: StoreState>(_ state: State?) throws {
    guard try state != self.state(State.self) else { return }
    guard let state else { return forget(memo: State.id) }
    remember(Memo(State.id, .state(state.encoded[...])))
  }
}
