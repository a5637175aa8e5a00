import CofferKit
import CofferSync
import CofferSystem

/// The process that sends an ``Outbox`` after its agent has locked.
///
/// It is the `coffer` command, run with ``argument``. It is a fresh program that is given no key,
/// and what it is given is in memory alone. It says nothing: the next unlock finds out what came of it.
package enum CourierProcess {
  package static let argument = Array("__send".utf8)

  /// How long it may run in all, not counting time asleep.
  private static let lifetime = Duration.seconds(3600)
  /// Before each further try. A machine that locked to sleep wakes with no network.
  private static let rests = [Duration.seconds(10), .seconds(60)]

  static func start(with outbox: Outbox) throws {
    _ = try Subprocess(
      [CurrentProcess.program.bytes, argument], input: .bytes(outbox.encoded), output: .null,
      errors: .null)
  }

  package static func run() throws {
    let (signals, deadline) = (CurrentProcess.stopOnSignals(), Deadline(in: lifetime))
    CurrentProcess.end(after: lifetime + .seconds(10), status: 1)
    let input = Descriptor.standardInput
    guard !input.isTerminal, let bytes = try input.readAll(limit: .max),
      var outbox = try? Outbox(decoding: bytes[...])
    else { throw CofferError(.invalid, "Only the agent starts that, as it locks.") }
    let store = outbox.store
    let stop = Cancellation {
      deadline.hasPassed || (try? signals.check()) == nil
        || (try? DiskFiles().exists(store)) != true
    }
    for rest in [.zero] + rests where !outbox.isEmpty {
      let rested = Deadline(in: rest)
      while !rested.hasPassed {
        try stop.check()
        pause(for: .milliseconds(250))
      }
      outbox.send(from: DiskFiles()) {
        try Target($0.bytes).connect(outside: store, in: DiskFiles(), until: stop)
      } until: {
        (try? stop.check()) == nil
      }
    }
  }
}
