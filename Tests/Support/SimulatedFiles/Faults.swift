import CofferSystem
import Glibc

/// A call that changes a ``SimulatedFiles``, and so one at which a fault can strike.
package struct Step: Sendable {
  package enum Kind: Sendable {
    case draft, write, finish, sync, name, remove, makeFolder, setTime, syncFolder, syncVolume
  }

  /// How many steps came before it.
  package let index: Int
  package let kind: Kind
  package let path: FilePath
}

/// What goes wrong at a step. A step that fails changes nothing.
package enum Fault: Hashable, Sendable {
  /// That step alone fails, with this `errno`.
  case error(Int32)
  /// That step and all later ones fail, but for later removals: a disk that stays full.
  case errorFromThenOn(Int32)
  /// That step and every later call fail, reads included.
  case powerCut
}

/// Why a file or folder cannot be read.
package enum ReadFault: Sendable {
  /// `EACCES` when it is opened or listed.
  case denied
  /// `EIO` from any read that includes this byte.
  case badSector(at: Int)
}

/// Counts steps, and decides which of them fail.
struct FaultPlan {
  private(set) var steps = 0
  private(set) var hasFired = false
  private var planned: (fault: Fault, step: Int)?

  var isPowerCut: Bool { hasFired && planned?.fault == .powerCut }

  mutating func plan(_ fault: Fault, atStep step: Int) {
    precondition(step >= steps, "step \(step) is past; start from a copy(), which counts from 0")
    planned = (fault, step)
    hasFired = false
  }

  mutating func clear() { planned = nil }

  mutating func begin(_ kind: Step.Kind, _ path: FilePath) -> Step {
    steps += 1
    return Step(index: steps - 1, kind: kind, path: path)
  }

  mutating func check(_ step: Step) throws {
    guard let (fault, first) = planned, step.index >= first else { return }
    hasFired = true
    switch fault {
    case .error(let code): if step.index == first { throw Errno(code) }
    case .errorFromThenOn(let code):
      if step.index == first || step.kind != .remove { throw Errno(code) }
    case .powerCut: throw Errno(EIO)
    }
  }
}
