import CofferSystem
import Glibc
import Synchronization

/// A file system in memory that fails, fills up or loses power when a test says so.
///
/// It keeps only what POSIX promises. Content is durable once its file is synced. A name, made or
/// removed, is durable once its folder is synced and, if it leads to a new file, once that file has
/// been synced again for its link count. Syncing the volume does all of these. A file that
/// is renamed may keep both names, but never neither, and one that is overwritten may be torn.
///
/// To try a fault at every step of an operation:
///
///     for step in 0... {
///       let files = prepared.copy()
///       files.inject(.powerCut, atStep: step)
///       try? operation(files)
///       check(files.afterPowerCut(.everythingUnsynced))
///       if !files.faultFired { break }
///     }
package final class SimulatedFiles: Sendable {
  struct State {
    var volume = Volume()
    var capacity: Int?
    var supportsSyncVolume = true
    var folderMemory = FolderMemory.order
    var readFaults: [Volume.Inode: ReadFault] = [:]
    var faults = FaultPlan()
    /// For each locked folder or file, whether each of its locks is exclusive.
    var locks: [Volume.Inode: [Bool]] = [:]
    var onStep: (@Sendable (Step) -> Void)?
  }

  let state: Mutex<State>

  /// An empty root folder.
  package convenience init() { self.init(State()) }

  private init(_ state: State) { self.state = Mutex(state) }

  /// The same files, synced or not, with the same capacity and unreadable paths. It counts steps
  /// from 0, and has no fault, hook, lock or open file.
  package func copy() -> SimulatedFiles { afterPowerCut(.nothing) }

  /// A ``copy()`` with only what would survive if the power went now, or when it did go.
  package func afterPowerCut(_ loss: Loss) -> SimulatedFiles {
    var next = state.withLock {
      State(
        volume: $0.volume, capacity: $0.capacity, supportsSyncVolume: $0.supportsSyncVolume,
        folderMemory: $0.folderMemory, readFaults: $0.readFaults)
    }
    next.volume.cutPower(loss)
    return SimulatedFiles(next)
  }

  /// Has the changes to come be dated from `time` on.
  package func setClock(to time: Instant) { state.withLock { $0.volume.time = time } }

  /// How many steps have begun, failed ones included.
  package var steps: Int { state.withLock { $0.faults.steps } }

  /// Whether the step of the injected fault has been reached.
  package var faultFired: Bool { state.withLock { $0.faults.hasFired } }

  /// Plans a fault, in place of any other. Steps count from 0, so ``steps`` is the next one.
  package func inject(_ fault: Fault, atStep step: Int) {
    state.withLock { $0.faults.plan(fault, atStep: step) }
  }

  /// Lets steps work again.
  package func clearFault() { state.withLock { $0.faults.clear() } }

  /// Called before each step, on the thread that takes it. It may use this file system.
  package var onStep: (@Sendable (Step) -> Void)? {
    get { state.withLock { $0.onStep } }
    set {
      // The old hook may own a file or a lock, whose end needs the mutex.
      withExtendedLifetime(onStep) { state.withLock { $0.onStep = newValue } }
    }
  }

  /// The most that ``usedBytes`` may be. A write beyond it fails with `ENOSPC`.
  package var capacity: Int? {
    get { state.withLock { $0.capacity } }
    set { state.withLock { $0.capacity = newValue } }
  }

  /// The size of all files and drafts. A removed file counts until it is closed.
  package var usedBytes: Int { state.withLock { $0.volume.usedBytes } }

  /// Whether `syncVolume` works, as on ext4, or declines, as on NFS. True at first.
  package var supportsSyncVolume: Bool {
    get { state.withLock { $0.supportsSyncVolume } }
    set { state.withLock { $0.supportsSyncVolume = newValue } }
  }

  /// As on btrfs at first.
  package var folderMemory: FolderMemory {
    get { state.withLock { $0.folderMemory } }
    set { state.withLock { $0.folderMemory = newValue } }
  }

  /// Makes the file or folder that is now at `path` unreadable, or with nil readable again.
  package func setReadFault(_ fault: ReadFault?, at path: FilePath) throws {
    try access("find \(path)") { $0.readFaults[try $0.volume.inode(at: path)] = fault }
  }

  /// From now on, names that differ only in case are one name, as on a memory card.
  package func ignoreCase() { state.withLock { $0.volume.ignoresCase = true } }

  /// Runs `body` on the state, whatever the faults.
  func access<Result: Sendable>(
    _ action: @autoclosure () -> String, _ body: (inout State) throws -> Result
  ) throws -> Result {
    do { return try state.withLock { try body(&$0) } } catch let error as Errno {
      throw SystemError(code: error.code, action: action())
    }
  }

  /// Runs a call that needs only the power to be on.
  func call<Result: Sendable>(
    _ verb: String, _ path: FilePath, _ body: (inout State) throws -> Result
  ) throws -> Result {
    try access("\(verb) \(path)") { state in
      if state.faults.isPowerCut { throw Errno(EIO) }
      return try body(&state)
    }
  }

  /// Runs a call that counts as a step.
  func step<Result: Sendable>(
    _ kind: Step.Kind, _ verb: String, _ path: FilePath, _ body: (inout State) throws -> Result
  ) throws -> Result {
    let (step, hook) = state.withLock { ($0.faults.begin(kind, path), $0.onStep) }
    hook?(step)
    return try call(verb, path) { state in
      try state.faults.check(step)
      return try body(&state)
    }
  }
}
