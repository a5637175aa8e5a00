import CofferKit
import CofferSystem

/// The processes that hold a store's keys or plaintext for as long as it is unlocked: its agent, the
/// app, browsers' hosts, and commands that pass a file to or from the agent.
///
/// Each ends, or replaces itself, when the agent locks. The store is locked only when all have.
package struct KeyHolders: Sendable {
  /// A holder ends itself well within this, so one that is still there cannot.
  private static let grace = Duration.seconds(3)

  private let bound: Roll
  private let independent: Roll

  /// Those of all this user's stores.
  package init(in folder: FilePath = CurrentProcess.runtimeFolder) {
    self.init(0..<Roll.numbers.count / 2, in: folder)
  }

  /// - Parameter stores: Numbers of 24 bits.
  init(_ stores: Range<Int>, in folder: FilePath) {
    let half = Roll.numbers.count / 2
    bound = Roll(stores, in: folder)
    independent = Roll(half + stores.lowerBound..<half + stores.upperBound, in: folder)
  }

  /// Counts this process among them, for the rest of its life.
  package func join() throws { try bound.join() }

  /// Notes that this process has opened a vault by itself. No lock waits for it, or ends it.
  package func joinIndependently() { try? independent.join() }

  /// What to say of the processes that have opened a vault by themselves, if there are any.
  package var independentNotice: Message? {
    guard let ids = try? independent.others().map(\.process).sorted(), !ids.isEmpty else {
      return nil
    }
    return
      "A command that was given the password itself has a vault open until it ends: process \(Self.list(ids))."
  }

  /// Whether none is left but this process.
  var areGone: Bool { (try? bound.others().isEmpty) != false }

  /// One that has been stopped, as by Ctrl-Z, has to run to let go.
  func wake() { for member in (try? bound.others()) ?? [] { member.wake() } }

  /// Waits until none is left but this process, and ends those that take too long. It is for when
  /// no agent serves.
  ///
  /// - Parameter isUnlocked: Asked meanwhile. If another agent has started, the wait is over.
  package func waitUntilGone(until stop: Cancellation, unless isUnlocked: () throws -> Bool) throws
  {
    let first = try bound.others()
    guard !first.isEmpty else { return }
    func isOver() throws -> Bool {
      try stop.check()
      return try isUnlocked() || bound.others().isEmpty
    }
    for member in first { member.wake() }
    if try Deadline(in: Self.grace).wait(until: isOver) { return }
    for member in try bound.others().intersection(first) { member.end() }
    if try Deadline(in: Self.grace).wait(until: isOver) { return }
    throw CofferError(
      .failed,
      "The vault is not locked yet: process \(Self.list(try bound.others().map(\.process).sorted())) cannot be ended. It may be waiting for a disk or a share that does not answer. Bring that back, or restart the computer."
    )
  }

  private static func list(_ ids: [Int]) -> String { ids.map(String.init).joined(separator: ", ") }
}

extension AgentAddress {
  package var keyHolders: KeyHolders { KeyHolders(number..<number + 1, in: folder) }
}
