import CofferKit
import CofferSystem

/// Lets one process at a time ask for a store's password, and has a no hold for more than the one
/// who heard it.
///
/// The turn is a lock on a folder beside the sockets. The last no is a file in it, which has a time
/// and a process group, and nothing of any vault.
struct DialogTurn {
  /// The last dialog, if it opened nothing.
  struct Dismissal: Codable {
    /// How long a no holds for the job that got it, and a second no in that time for all programs.
    private static let rest = Duration.seconds(10)
    /// Time enough to type a login at git's own prompt.
    private static let restBeforeFollowUp = Duration.seconds(600)

    /// In milliseconds since the machine started.
    private let milliseconds: Int
    private let job: Int
    private let isRepeated: Bool

    init(of asker: Asker, at now: Duration, after last: Dismissal?) {
      (milliseconds, job) = (Int(now / .milliseconds(1)), asker.job)
      isRepeated = last?.isWithin(Self.rest, of: now) == true
    }

    /// Whether it answers someone who has been waiting since `start`.
    func answers(_ asker: Asker, since start: Duration, at now: Duration) -> Bool {
      if isWithin(now - start, of: now) { return true }
      let isRecent = isWithin(Self.rest, of: now) && (isRepeated || job == asker.job)
      switch asker.occasion {
      case .person: return false
      case .program: return isRecent
      case .followUp:
        return isRecent || (job == asker.job && isWithin(Self.restBeforeFollowUp, of: now))
      }
    }

    /// One from the future is from before the machine started.
    private func isWithin(_ span: Duration, of now: Duration) -> Bool {
      (now - span...now).contains(.milliseconds(milliseconds))
    }
  }

  private let address: AgentAddress
  private var note: FilePath { address.dialogFolder.appending("dismissed") }

  init(at address: AgentAddress) { self.address = address }

  /// Waits for the turn, and then runs `ask` unless the person has just said no.
  func take<Result>(for asker: Asker, until stop: Cancellation, _ ask: () throws -> Result) throws
    -> Result
  {
    let (files, clock) = (DiskFiles(), SystemClock())
    let start = clock.uptime
    try makePrivateFolder(address.folder)
    _ = try files.makeFolder(address.dialogFolder)
    return try holdingLock(on: address.dialogFolder, until: stop) {
      try stop.check()
      let last: Dismissal? = try? Wire.decode(from: (files.read(note, limit: 1024) ?? [])[...])
      if last?.answers(asker, since: start, at: clock.uptime) == true {
        throw Pinentry.Fault.declined
      }
      // The note only spares the person a dialog, so failing to keep it must not replace their answer.
      // If it is not written, the next in line asks again. If it is not removed, it still tells of a
      // no that they gave, and runs out as that would have.
      do {
        let result = try ask()
        try? files.remove(note)
        return result
      } catch {
        if Self.wasSeen(error) {
          let dismissal = Dismissal(of: asker, at: clock.uptime, after: last)
          try? files.write(Wire.encode(dismissal), to: note, replacing: true)
        }
        throw error
      }
    }
  }

  /// Removes what is kept for a store that has gone.
  func forget() {
    try? DiskFiles().remove(note)
    _ = try? DiskFiles().removeEmptyFolder(address.dialogFolder)
  }

  /// If no dialog could be shown, or its asker has left, the next in line may still ask.
  private static func wasSeen(_ error: any Error) -> Bool {
    if case Pinentry.Fault.unavailable = error { return false }
    return CofferError(error).kind != .cancelled
  }
}
