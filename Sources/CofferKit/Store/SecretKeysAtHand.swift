import CofferCrypto
import Synchronization

/// The Secret Keys that a touch or the 12 words have given this process, so that one unlocking takes
/// one touch. Unless told to ``keep()`` them, it knows each only while something else has it.
package final class SecretKeysAtHand: Sendable {
  private struct Entry {
    weak var bytes: SecretBytes?
    var kept: SecretBytes?
  }

  private let state = Mutex((entries: [Entry](), isKeeping: false))

  package init() {}

  /// Keeps those that are to come for as long as this lasts. It is for a process that serves one
  /// unlocking, and then ends.
  package func keep() { state.withLock { $0.isKeeping = true } }

  var all: [StoreSecret] {
    state.withLock { $0.entries.compactMap { $0.bytes.flatMap(StoreSecret.init) } }
  }

  func add(_ secret: StoreSecret) {
    state.withLock { state in
      state.entries.removeAll { $0.bytes == nil || $0.bytes === secret.bytes }
      state.entries.append(Entry(bytes: secret.bytes, kept: state.isKeeping ? secret.bytes : nil))
    }
  }
}
