/// What restoring an archive came to.
public struct Restoration: Equatable, Sendable {
  public enum Way: String, Sendable {
    /// The store was made from the archive, and has its password and Secret Key.
    case installed
    /// The store got one more vault.
    case added
    /// The store had the vault already.
    case merged
  }

  public package(set) var way = Way.merged
  /// The items that had been deleted since the backup, under their new paths.
  public package(set) var returned: [ItemPath] = []
  /// How many more, folders included, have come back inside folders that are locked.
  public package(set) var returnedLocked = 0
  /// Those folders.
  package var returnedInto: [ItemPath] = []
  /// The locked folders that have changed since the backup, and could not be looked into.
  public package(set) var unchecked: [ItemPath] = []
  /// How many items stay gone because they have been made to fade since.
  public package(set) var faded = 0
  /// How many items the archive would have taken from this device, and are in its own trash.
  public package(set) var kept = 0
  /// Whether a recovery phrase has given the vault a new password.
  public package(set) var hasNewPassword = false
  /// What could not be restored.
  public package(set) var failures: [CofferError] = []

  package init() {}
}
