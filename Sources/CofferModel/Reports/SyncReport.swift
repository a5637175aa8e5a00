/// How to sync.
package struct SyncOptions: Equatable, Codable, Sendable {
  /// By default every remote.
  package var targets: [Name] = []
  /// Only finds out what would be done.
  package var isDryRun = false
  /// Downloads and checks all that the remote holds of the vault, and replaces what is altered.
  package var checks = false
  /// Removes at once what the remote no longer needs, and gives up roots that cannot be merged.
  package var prunes = false
  /// Only takes in, and writes nothing there.
  package var isPullOnly = false
  /// Leaves out the upkeep whose cost grows with the files, and remotes that have never been filled.
  package var isBrief = false
  /// The ``Offer/roots`` to take in.
  package var taking: [String] = []

  package init() {}
}

/// What a sync with one remote came to.
public struct SyncReport: Equatable, Codable, Sendable {
  /// What another device has done that this one has yet to follow.
  package enum Lag: String, Codable, Sendable {
    case none
    /// It has changed the password and not the key, as format 1 does. Items sync all the same.
    case password
    /// It has replaced the vault key too. Nothing syncs until this device follows.
    case key
  }

  public let remote: String
  /// In bytes.
  public package(set) var sent = 0
  public package(set) var received = 0
  /// How many items were added or changed here. Those in locked folders do not count.
  public package(set) var changed = 0
  /// Those of them that were changed here too.
  public package(set) var conflicts: [ItemPath] = []
  /// How many items it would have taken from this device, and put in its own trash instead.
  public package(set) var kept = 0
  package var failures: [CofferError] = []
  package var lag = Lag.none
  /// Whether the remote holds changes under an earlier key, which a person may take.
  package var hasOffer = false
  /// Whether it also holds the vault under a key that was made without this device's.
  package var hasRival = false
  /// Whether the vault and the remote have met, even if something failed.
  public package(set) var isDone = false

  package init(remote: String) { self.remote = remote }

  /// Whether another device has changed the password. ``Vault/follow(_:)`` takes the new one.
  public var needsNewPassword: Bool { lag != .none }

  /// What the person must be told if ``kept`` is not zero.
  package var keptNotice: Message? {
    kept > 0 ? Message(.keptInOwnTrash(count: kept), remedy: .seeOwnTrash) : nil
  }

  /// What has gone wrong, a new password that has yet to be followed included.
  public var problems: [CofferError] {
    switch lag {
    case .none: failures
    case .password:
      failures + [
        CofferError(
          .locked,
          "The password was changed on another device, and this one still opens with the old one.",
          remedy: .followPassword
        )
      ]
    case .key: failures + [.outdated]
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
public struct RemoteStatus: Equatable, Codable, Sendable {
  package let target: Name
  /// A folder, or `rclone:NAME:PATH`.
  public var name: String { target.text }
  public let isAutomatic: Bool
  /// Whether the vault has changed since it was last sent there, or never was.
  public let isBehind: Bool
  /// When a sync with it last ended well, to within an hour.
  public let lastSynced: Timestamp?
  /// Whether it holds changes under an earlier key, which a person may take.
  package var hasOffer = false
  /// Whether it opens with other words than the store.
  package var hasOtherWords = false

  package init(target: Name, isAutomatic: Bool, isBehind: Bool, lastSynced: Timestamp?) {
    (self.target, self.isAutomatic, self.isBehind) = (target, isAutomatic, isBehind)
    self.lastSynced = lastSynced
  }
}

extension CofferError {
  package static let outdated = CofferError(
    .locked,
    "The password was changed on another device, or the vault's key was replaced there. Nothing syncs until this device has the password that holds there. Its own changes are kept.",
    remedy: .followPassword
  ).adding(remedy: .takeBack)
}
