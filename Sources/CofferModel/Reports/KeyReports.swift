/// A recovery phrase that opens the vault.
package struct PhraseStatus: Equatable, Codable, Sendable {
  package let id: String
  package let made: Timestamp
  /// The name of the device that made it, as that device gave it.
  package let device: String?
  /// Whether a person has made, used or agreed to it on this device.
  package let isConfirmed: Bool

  package init(id: String, made: Timestamp, device: String?, isConfirmed: Bool) {
    (self.id, self.made, self.device, self.isConfirmed) = (id, made, device, isConfirmed)
  }

  /// Such as "made on 'laptop' at 2031-05-17 18:30".
  package var origin: String {
    "made \(device.map { "on '\($0)' " } ?? "")at \(made.instant.local)"
  }
}

/// A device that has the vault.
public struct DeviceStatus: Equatable, Codable, Sendable {
  public let name: String
  /// When it last synced, as far as this one has heard. One that has nothing to send says so once a day.
  public let lastSeen: Timestamp?
  public let isThis: Bool
  /// False if it has not synced under the vault's present key, as after a change of password.
  public let hasPresentKey: Bool

  package init(name: String, lastSeen: Timestamp?, isThis: Bool, hasPresentKey: Bool) {
    (self.name, self.lastSeen, self.isThis, self.hasPresentKey) = (
      name, lastSeen, isThis, hasPresentKey
    )
  }
}

/// What a change of key came to at the remotes. The change itself is saved.
package struct KeyChangeReport: Equatable, Codable, Sendable {
  /// The remotes that have the new key now.
  package var sent: [String] = []
  /// For each of the others, why not.
  package var unsent: [Message] = []
  /// What else the person should hear.
  package var reports: [SyncReport] = []

  package init() {}

  package var hasOffer: Bool { reports.contains(where: \.hasOffer) }

  /// All that the person should hear besides that the change is made.
  package var warnings: [Message] {
    unsent + reports.compactMap(\.keptNotice)
      + reports.filter(\.isDone).flatMap(\.problems).map(\.message)
  }

  package func tell(_ monitor: Monitor) { warnings.forEach(monitor.tell) }
}

/// Changes that a remote holds under an earlier key. They may be a thief's, or the last work of a device
/// that is gone, and come in only if a person takes them.
package struct Offer: Equatable, Codable, Sendable {
  package struct Change: Hashable, Codable, Sendable {
    package enum Kind: String, Codable, Sendable {
      case added, changed, trashed, restored, erased, locked
      /// Something in a locked folder, which the path names.
      case inside
    }

    package let kind: Kind
    package let path: ItemPath
    /// What people call the fields that have changed.
    package let fields: [String]
    /// The device that the change names. A thief can name any.
    package let device: String?

    package init(_ kind: Kind, _ path: ItemPath, fields: [String], device: String?) {
      (self.kind, self.path, self.fields, self.device) = (kind, path, fields, device)
    }
  }

  package let remote: String
  /// Names just these changes, so that none that come later are taken with them.
  package let roots: [String]
  package let changes: [Change]

  package init(remote: String, roots: [String], changes: [Change]) {
    (self.remote, self.roots, self.changes) = (remote, roots, changes)
  }
}
