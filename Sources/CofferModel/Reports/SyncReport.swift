import CofferSystem

/// How to sync.
package struct SyncOptions: Equatable, Sendable {
  /// By default every remote.
  package var targets: [Name] = []
  /// Only finds out what would be done.
  package var isDryRun = false
  /// Downloads and checks all that the remote holds of the vault, and replaces what is altered.
  package var checks = false
  /// Removes at once what the remote no longer needs, and gives up roots that cannot be merged.
  package var prunes = false

  package init() {}
}

/// What a sync with one remote came to.
package struct SyncReport: Equatable, Sendable {
  /// What another device has done that this one has yet to follow.
  package enum Lag: UInt8, Sendable {
    case none
    /// It has changed the password. Items sync all the same.
    case password
    /// It has replaced the vault key too. Nothing syncs until this device follows.
    case key
  }

  package let remote: String
  /// In bytes.
  package var sent = 0
  package var received = 0
  /// How many items were added or changed here. Those in locked folders do not count.
  package var changed = 0
  /// Those of them that were changed here too.
  package var conflicts: [ItemPath] = []
  /// How many items it would have taken from this device, and put in its own trash instead.
  package var kept = 0
  package var failures: [CofferError] = []
  package var lag = Lag.none
  /// Whether the vault and the remote have met, even if something failed.
  package var isDone = false

  package init(remote: String) { self.remote = remote }

  /// What the person must be told if ``kept`` is not zero.
  package var keptNotice: String? {
    guard kept > 0 else { return nil }
    return
      "Another device has purged, locked or taken for itself \(kept == 1 ? "1 item" : "\(kept) items"). "
      + "This device keeps \(kept == 1 ? "it" : "them") in its own trash for 30 days: see 'coffer trash'."
  }

  /// The failures, and any lag as one more.
  package var problems: [CofferError] {
    let advice = "Run 'coffer sync' at a terminal, or give the new one with --new-password-file."
    return switch lag {
    case .none: failures
    case .password:
      failures + [
        CofferError(
          .locked,
          "The password was changed on another device, and this one still opens with the old one. \(advice)"
        )
      ]
    case .key:
      failures + [
        CofferError(
          .locked,
          "Another device has replaced the vault's key and password, and \(remote) does not sync until this one follows. \(advice)"
        )
      ]
    }
  }

  /// This sync with an earlier one that stopped to ask for a new password.
  package func after(_ earlier: SyncReport) -> SyncReport {
    var both = self
    both.sent += earlier.sent
    both.received += earlier.received
    both.changed += earlier.changed
    both.kept += earlier.kept
    both.conflicts = (earlier.conflicts + conflicts).withoutRepeats
    return both
  }
}

/// A remote, as a store knows it without reaching it.
package struct RemoteStatus: Equatable, Sendable {
  package let target: Name
  package let isAutomatic: Bool
  /// Whether the vault has changed since it was last sent there, or never was.
  package let isBehind: Bool

  package init(target: Name, isAutomatic: Bool, isBehind: Bool) {
    (self.target, self.isAutomatic, self.isBehind) = (target, isAutomatic, isBehind)
  }
}

extension SyncOptions: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    (targets, isDryRun) = (try reader.value(), try reader.value())
    (checks, prunes) = (try reader.value(), try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(targets, isDryRun, checks, prunes)
  }
}

extension SyncReport: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(remote: try reader.value())
    (sent, received, changed) = (try reader.value(), try reader.value(), try reader.value())
    (conflicts, kept, failures) = (try reader.value(), try reader.value(), try reader.value())
    (lag, isDone) = (try reader.choice(), try reader.value())
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(remote, sent, received, changed, conflicts, kept, failures)
    writer.byte(lag.rawValue)
    writer.flag(isDone)
  }
}

extension RemoteStatus: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      target: try reader.value(), isAutomatic: try reader.value(), isBehind: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(target, isAutomatic, isBehind) }
}
