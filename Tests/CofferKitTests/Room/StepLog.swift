import CofferTestSupport
import Synchronization

/// The steps that a simulated disk takes from now on.
final class StepLog: Sendable {
  private let steps = Mutex<[Step]>([])

  init(_ files: SimulatedFiles) {
    files.onStep = { [weak self] step in self?.steps.withLock { $0.append(step) } }
  }

  var all: [Step] { steps.withLock { $0 } }
}
